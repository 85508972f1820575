//! Of the user's files, a bot can read exactly those that are hashed.
#![cfg(target_os = "linux")]

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::symlink;

use games::{Random, Rng};

use crate::class::{ALONE, FIRST, LAST, STARTER};
use crate::identity::{FLAGS, enter, names};
use crate::support::{Ran, Scratch};

/// A bot that prints each of these files that it can read. It runs `imports` first.
fn reader(dir: &Scratch, imports: &str, files: &[&str]) -> String {
    let root = dir.path("");
    format!(
        "{imports}\nfor name in {files:?}:
    try: open({root:?} + name).close()
    except PermissionError: continue
    print('read', name)\n{ALONE}"
    )
}

/// The arena with the modules of `lib` on its Python's path.
fn with_lib(dir: &Scratch, line: &str) -> Ran {
    Ran::from(dir.command(line).env("PYTHONPATH", dir.path("lib")))
}

/// The first bot's build, and the files that it says that it read.
#[track_caller]
fn build_and_reads(dir: &Scratch, bots: &str) -> (String, Vec<String>) {
    let _ = fs::remove_dir_all(dir.path("run"));
    with_lib(dir, &format!("run {bots} {FLAGS} --strict")).ok();
    let first = dir.rows("run/entrants.csv").remove(0);
    let log = fs::read_to_string(dir.path(format!("run/logs/{}.log", first["bot"])));
    let log = log.unwrap_or_default();
    // Each of its processes prints the same.
    let mut seen = HashSet::new();
    let reads = log.lines().filter_map(|line| line.strip_prefix("read "));
    let reads = reads.filter(|name| seen.insert(*name)).map(String::from);
    (first["build"].clone(), reads.collect())
}

/// Asserts that the bot in `file` can read `own` and nothing of `others`, and that an edit of
/// exactly those makes a new build.
#[track_caller]
fn assert_set(bots: &str, file: &str, imports: &str, own: &[&str], others: &[&str]) {
    let (dir, all) = (Scratch::new(), [own, others].concat());
    for name in &all {
        let is_bot = name.contains("rival") || name.ends_with("bot.py");
        dir.write(name, if is_bot { ALONE } else { "" });
    }
    dir.write(file, reader(&dir, imports, &all));
    let (mut build, reads) = build_and_reads(&dir, bots);
    assert_eq!(reads, own, "{bots}");

    let edit = |name: &&str| dir.write(name, dir.text(name) + "# edited\n");
    others.iter().for_each(edit);
    assert_eq!(build_and_reads(&dir, bots).0, build, "{bots}");
    let build_now = || build_and_reads(&dir, bots).0;
    for name in own {
        edit(name);
        assert_ne!(std::mem::replace(&mut build, build_now()), build, "{name}");
    }
}

#[test]
fn a_loose_file_has_its_imports_its_weights_and_its_namesakes_and_no_more() {
    assert_set(
        "ann.py:name=ann rival.py",
        "ann.py",
        "import ev, plain.used, package\ndef later(): import shared, rival",
        &[
            "ev.py",
            "plain/used.py",
            "package/__init__.py",
            "package/data/table.txt",
            "lib/shared.py",
            "net.npz",
            "ann.json",
            "ann/book/openings",
        ],
        &[
            "tokens.csv",
            "league.db",
            "grades.csv",
            "rival.py",
            "rival.npz",
            "unused.py",
            "plain/unused.py",
            "lib/unused.py",
            "export/ben/bot.py",
            "export/ben/net.npz",
        ],
    );
}

#[test]
fn no_name_for_a_bot_gives_it_a_leagues_secrets_or_others_code() {
    assert_set("tokens.py", "tokens.py", "", &[], &["tokens.csv"]);
    assert_set("export.py", "export.py", "", &[], &["export/ann/rival.py"]);
    let secrets = ["league.db", "league.db-wal", "league.toml"];
    assert_set("league.py", "league.py", "", &[], &secrets);
}

#[test]
fn a_folder_has_all_in_it_but_what_tools_runs_and_leagues_left() {
    let own = ["a/notes.md", "a/deep/er/table", "lib/shared.py"];
    let others = [
        "a/.env",
        "a/__pycache__/x.pyc",
        "a/deep/.git/HEAD",
        "a/deep/venv/pyvenv.cfg",
        "a/deep/old/run.json",
        "a/deep/old/games.csv",
        "a/deep/contest/league.db",
        "a/deep/contest/uploads/1",
        "a/results/x",
        "a/train.log",
        "a/job.sbatch",
        "beside.npy",
    ];
    for bot in ["a", "a/bot.py"] {
        assert_set(bot, "a/bot.py", "import shared", &own, &others);
    }
}

#[test]
fn a_bot_py_in_a_working_folder_does_not_stand_for_it() {
    for (bots, sign) in [
        ("bot.py", "rival.py"),
        ("bot.py", "league.db"),
        ("bot.py", "contest/league.db"),
        ("bot.py", "export/ann/bot.py"),
        ("bot.py", "export/ann_1001_7001_rival.py"),
        ("bot.py class/rival.py", "class/rival.py"),
    ] {
        assert_set(bots, "bot.py", "", &[], &[sign, "grades.csv"]);
    }
}

#[test]
fn with_and_options_add_files_and_folders() {
    let imports = "import sys";
    let own = ["book.txt", "data/deep/table", "a/near.txt", "a/v1.py"];
    let bot = "a/mine.py:with=book.txt,with=data,with=near.txt,with=v1.py";
    assert_set(bot, "a/mine.py", imports, &own, &["other.txt", "data/.env"]);

    let dir = Scratch::new();
    let init = "    def __init__(self, book=''): open(book)\n";
    dir.write("a/mine.py", format!("{ALONE}{init}"));
    dir.write("a/e4.txt", "");
    assert_eq!(enter(&dir, "a/mine.py:book=e4.txt"), "mine");
    dir.write("a/e4.txt", "new");
    assert_eq!(enter(&dir, "a/mine.py:book=e4.txt"), "mine! mine#2");
    dir.leaves_out("a/mine.py:with=absent", "ur", "`with=absent` names no file");
}

#[test]
fn a_refused_read_names_the_file_and_the_option_even_if_the_bot_plays_on() {
    let dir = Scratch::new();
    dir.write("book.txt", "");
    let guarded = "import os\nif os.path.exists('book.txt'): open('book.txt')\n";
    dir.write("mine.py", format!("{guarded}{ALONE}"));
    dir.leaves_out("mine.py", "ur", "Permission denied: 'book.txt'");
    dir.leaves_out("mine.py", "ur", "`:with=PATH`");

    let quiet = "try: open('book.txt')\nexcept OSError: pass\n";
    dir.write("mine.py", format!("{quiet}{ALONE}"));
    dir.duel("mine.py", "--game ur --games 1 --strict").ok();
    assert!(dir.text("run/logs/mine.log").contains(":with=book.txt"));
}

#[test]
fn an_edit_of_a_module_on_the_python_path_makes_a_new_bot() {
    for bot in ["a", "a/bot.py:name=a", "'exec:python3 -m first:name=a'"] {
        let dir = Scratch::new();
        dir.write("a/bot.py", STARTER);
        let serve =
            "import ev, sys\nfor _ in sys.stdin: print('{\"ready\":true,\"move\":0}', flush=True)";
        dir.write("first.py", serve);
        dir.write("lib/ev.py", "from deep import pick\n");
        for module in [FIRST, FIRST, LAST] {
            dir.write("lib/deep.py", module);
            with_lib(&dir, &format!("run {bot} {FLAGS} --strict")).ok();
        }
        assert_eq!(names(&dir), "a! a#2", "{bot}");
    }
}

#[test]
fn an_empty_or_relative_entry_of_the_python_path_grants_no_folder() {
    let dir = Scratch::new();
    let secrets = ["league.db", "bots/2/bot.py"];
    secrets.iter().for_each(|name| dir.write(name, ""));
    dir.write("bots/1/bot.py", reader(&dir, "print('loaded')", &secrets));
    for path in [":", ".", "bots:/nowhere"] {
        let mut run = dir.command(&format!("run bots/1/bot.py {FLAGS}"));
        Ran::from(
            run.env("PYTHONPATH", path)
                .env("LD_LIBRARY_PATH", dir.path("")),
        )
        .ok();
        assert_eq!(dir.text("run/logs/bot.log"), "loaded\n");
        fs::remove_dir_all(dir.path("run")).unwrap();
    }
}

#[test]
fn a_link_leads_only_to_the_bots_own_files() {
    let dir = Scratch::new();
    let links = ["a/inner", "a/outer.npy", "a/folder/secret"];
    dir.write("a/table", "");
    dir.write("private/secret", "");
    dir.write("a/bot.py", reader(&dir, "", &links));
    symlink("table", dir.path("a/inner")).unwrap();
    symlink("../private/secret", dir.path("a/outer.npy")).unwrap();
    symlink("../private", dir.path("a/folder")).unwrap();
    assert_eq!(build_and_reads(&dir, "a").1, ["a/inner"]);
    assert_eq!(build_and_reads(&dir, "a:with=a/outer.npy").1, links);
}

#[test]
fn a_bot_cannot_start_the_arena_that_is_installed_beside_its_packages() {
    let dir = Scratch::new();
    let command = "env/site-packages/arena/bin/arena";
    dir.write("env/site-packages/arena/__init__.py", "");
    fs::create_dir(dir.path("env/site-packages/arena/bin")).unwrap();
    fs::copy("/bin/true", dir.path(command)).unwrap();
    let start = format!(
        "import arena, subprocess\nsubprocess.run({:?})\n{ALONE}",
        dir.path(command)
    );
    dir.write("a/bot.py", start);
    let run = |flag: &str| {
        let mut run = dir.command(&format!("run a {FLAGS} {flag}"));
        Ran::from(run.env("PYTHONPATH", dir.path("env/site-packages")))
    };
    run("")
        .exits(2)
        .warns("Permission denied")
        .warns("bot.py, line 2");
    run("--no-sandbox --strict").ok();
}

#[test]
fn a_house_bots_build_is_its_source_and_the_files_that_it_is_given() {
    let dir = Scratch::new();
    let weights = fs::read(crate::support::repository().join("bots/neural/weights.bin"));
    let mut weights = weights.unwrap();
    let run =
        "run builtin:neural:weights=w,plies=0 builtin:random --game backgammon --games 1 --out run";
    for last in [0, 0, 1] {
        let low_byte = weights.len() - 2;
        weights[low_byte] = last;
        dir.write("w", &weights);
        dir.arena(run).ok();
    }
    assert_eq!(names(&dir), "neural! neural#2");

    // As an arena with another source for it would have stored it.
    let build = &dir.rows("run/entrants.csv")[2]["build"];
    let stored = dir.text("run/run.json").replace(build, "blake3:00");
    dir.write("run/run.json", stored);
    dir.arena(run).ok();
    assert_eq!(names(&dir), "neural! neural#2! neural#3");
}

#[test]
fn a_large_file_is_hashed_once_and_again_after_any_write() {
    let dir = Scratch::new();
    let mut weights = vec![0; 1 << 20];
    dir.write("mine.py", ALONE);
    dir.write("net.npy", &weights);
    let notes = dir.path(".cache/arena/hashes");
    // A hash is remembered only once the file's time is in the past.
    while !notes.exists() {
        assert_eq!(enter(&dir, "mine.py"), "mine");
    }
    let time = dir.path("net.npy").metadata().unwrap().modified().unwrap();
    weights[Rng::from_number(1).below(1 << 20)] = 1;
    dir.write("net.npy", &weights);
    let file = fs::File::open(dir.path("net.npy")).unwrap();
    file.set_modified(time).unwrap();
    assert_eq!(enter(&dir, "mine.py"), "mine! mine#2");
}

/// Makes the stored run look as format 2 had it, where `counted` were the files in its build.
fn store_as_format_2(dir: &Scratch, counted: &[&str]) {
    let mut manifest: serde_json::Value = serde_json::from_str(&dir.text("run/run.json")).unwrap();
    let (main, mut build) = (blake3::hash(&dir.bytes("a/bot.py")), blake3::Hasher::new());
    build.update(b"[]").update(main.as_bytes());
    for name in counted {
        build.update(name.as_bytes()).update(b"\0");
        build.update(blake3::hash(&dir.bytes(&format!("a/{name}"))).as_bytes());
    }
    let bots = &mut manifest["bots"];
    bots[0]["hash"] = format!("blake3:{main}").into();
    bots[0]["build"] = format!("blake3:{}", build.finalize()).into();
    bots[0].as_object_mut().unwrap().remove("with");
    (bots[1]["hash"], bots[1]["build"]) = ("builtin".into(), "builtin:random".into());
    dir.write("run/run.json", manifest.to_string());
}

#[test]
fn a_bot_that_format_2_stored_is_known_unless_a_file_in_its_build_has_changed() {
    for (edited, expected) in [
        ("README.md", "a"),
        ("ev.py", "a! a#2"),
        ("salt.txt", "a! a#2"),
    ] {
        let dir = Scratch::new();
        dir.write("a/bot.py", STARTER);
        for name in ["ev.py", "README.md", "salt.txt", "unread.txt", "tests/x.py"] {
            dir.write(&format!("a/{name}"), format!("{FIRST}# {name}"));
        }
        enter(&dir, "a");
        store_as_format_2(&dir, &["ev.py", "salt.txt"]);
        dir.write(&format!("a/{edited}"), LAST);
        assert_eq!(enter(&dir, "a"), expected, "{edited}");
    }
}

#[test]
fn a_game_of_a_bot_that_is_gone_is_played_again_from_its_copy() {
    let dir = Scratch::new();
    dir.write("a/bot.py", STARTER);
    dir.write("lib/ev.py", FIRST);
    with_lib(&dir, "run a builtin:random --game ur --games 1 --out run").ok();
    dir.write("lib/ev.py", LAST);
    fs::remove_dir_all(dir.path("a")).unwrap();
    let rerun = || with_lib(&dir, "replay run 0 --rerun");
    rerun().ok().prints("exactly as it did");
    fs::remove_dir_all(dir.path(".cache")).unwrap();
    rerun().exits(2).warns("is gone or unreadable");
}

#[test]
fn an_old_version_plays_again_by_its_name_in_a_run() {
    let serve = "import ev, sys
for _ in sys.stdin: print('{\"ready\": true, \"move\": 0}', flush=True)";
    for (bot, code) in [("a", STARTER), ("'exec:python3 a/bot.py:name=a'", serve)] {
        let dir = Scratch::new();
        dir.write("a/bot.py", code);
        for (version, module) in [("first", FIRST), ("last", LAST)] {
            dir.write(
                "a/ev.py",
                format!("import os\nos.write(2, b'{version}')\n{module}"),
            );
            enter(&dir, bot);
        }
        dir.write("a/ev.py", "broken");
        let ladder = "run run@a 'run@a#2:name=new' --game ur --games 1 --strict --out ladder";
        dir.arena(ladder).ok();
        dir.arena(ladder).ok();
        assert_eq!(dir.rows("ladder/entrants.csv").len(), 2);
        assert_eq!(dir.text("ladder/logs/run@a.log"), "first");
        assert_eq!(dir.text("ladder/logs/new.log"), "last");

        let compare = |old: &str| {
            dir.arena(&format!("compare {old} random --game ur"))
                .exits(2)
        };
        compare("run@b").warns("there are a, random, a#2");
        fs::remove_dir_all(dir.path(".cache")).unwrap();
        compare("run@a").warns("no copy");
    }
}

#[test]
fn a_trusted_bot_alone_has_the_users_files() {
    let dir = Scratch::new();
    dir.write("key", "");
    for bot in ["mine/llm.py", "class/ann.py", "class/llm.py"] {
        dir.write(bot, reader(&dir, "", &["key"]));
    }
    for trust in ["llm", "mine/llm.py", "./mine/../mine/llm.py"] {
        let _ = fs::remove_dir_all(dir.path("run"));
        enter(&dir, &format!("mine/llm.py class/ann.py --trust {trust}"));
        assert!(dir.text("run/logs/llm.log").contains("read key"));
        assert!(!dir.path("run/logs/ann.log").exists());
    }
    let refused = |trust| {
        dir.arena(&format!("run mine class --trust {trust} {FLAGS}"))
            .exits(2)
    };
    refused("llm").warns("could be several bots");
    refused("ben").warns("names none of the bots");
}
