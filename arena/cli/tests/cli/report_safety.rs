//! What `arena report` gives away, and what it may overwrite.

use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::{Ran, Scratch};

/// A bot that prints, and then fails deep in its own module, in its first game and no other.
fn write_failing_bot(dir: &Scratch, name: &str) {
    let calls: String = (0..12)
        .map(|n| format!("def a_function_with_a_long_name_{n}():\n    return a_function_with_a_long_name_{}()\n", n + 1))
        .collect();
    let last = format!("def a_function_with_a_long_name_12():\n    return {{}}['{name}_secret']\n");
    dir.write(&format!("My Class/{name}/deep.py"), calls + &last);
    let bot = format!(
        "import deep\nclass Bot:\n    def choose(self, turn):\n        \
        print('{name} thinks in', __file__)\n        return deep.a_function_with_a_long_name_0()\n"
    );
    dir.write(&format!("My Class/{name}/bot.py"), bot);
}

fn class() -> (Scratch, Ran) {
    let dir = Scratch::new();
    write_failing_bot(&dir, "ann");
    write_failing_bot(&dir, "ben");
    dir.write("My Class/cy/bot.py", "import cy_secret\n");
    let class = dir.path("My Class");
    let bots = format!("builtin:simple builtin:random '{}'", class.display());
    let ran = dir.arena(&format!(
        "run {bots} --game ur --set pieces=3 --games 16 --seed 1 --out run"
    ));
    (dir, ran.ok())
}

fn page(dir: &Scratch, flags: &str) -> String {
    let written = dir
        .arena(&format!("report run --no-judge --json {flags}"))
        .json();
    let page = dir.text(written["path"].as_str().unwrap());
    let folder = dir.path("").display().to_string();
    assert!(
        !page.contains(folder.trim_end_matches('/')),
        "a path in {flags}"
    );
    page.replace("&#39;", "'").replace("&#34;", "\"")
}

#[test]
fn a_report_for_an_author_has_their_own_faults_and_log_and_nobody_elses() {
    let (dir, _) = class();
    let own = page(&dir, "--for ann");
    for text in [
        "KeyError: 'ann_secret'",
        "ann thinks in bot.py",
        "File \"deep.py\"",
        "Results by opponent",
    ] {
        assert!(own.contains(text), "{text}");
    }
    assert!(
        !own.contains("ben_secret") && !own.contains("ben thinks") && !own.contains("cy_secret")
    );
    assert!(dir.path("run/report-ann.html").exists() && !dir.path("run/report.html").exists());

    let games = dir.rows("run/games.csv");
    let is_forfeit_to_simple =
        |g: &&crate::support::Row| g["winner"] == "simple" && g["end"] == "panic";
    let forfeit = &games.iter().find(is_forfeit_to_simple).unwrap()["game_id"];
    let sound = page(&dir, &format!("--for Simple --game-id {forfeit}"));
    assert!(sound.contains("forfeits (panic)") && !sound.contains("_secret"));
    let shown = dir
        .arena("report run --no-judge --for random --json")
        .json();
    for id in shown["game_ids"].as_array().unwrap() {
        let game = &games[id.as_u64().unwrap() as usize];
        assert!([&game["bot_1"], &game["bot_2"]].contains(&&"random".into()));
    }

    let left_out = page(&dir, "--for cy");
    assert!(left_out.contains("cy_secret") && !left_out.contains("ann_secret"));
    dir.arena("report run --no-judge --for ann --game-id 0")
        .exits(2)
        .warns("did not play in game 0");
    dir.arena("report run --no-judge --for eve")
        .exits(2)
        .warns("simple, random, ann, ben");
}

#[test]
fn the_terminal_and_the_report_lead_with_the_cause_and_keep_the_whole_traceback() {
    let (dir, ran) = class();
    let page = page(&dir, "");
    for bot in ["ann", "ben"] {
        let cause = format!("KeyError: '{bot}_secret'");
        assert!(
            ran.stdout.contains(&format!("panic: {cause}")),
            "{}",
            ran.stdout
        );
        assert!(page.contains(&format!("<p class=\"cause\">{cause}")));
    }
    for text in [&ran.stdout, &page] {
        for depth in [0, 6, 12] {
            let frame = format!(", in a_function_with_a_long_name_{depth}\n");
            assert!(text.matches(&frame).count() >= 2, "{frame}");
        }
    }
}

#[test]
fn a_win_by_a_disqualified_bot_is_no_upset() {
    let dir = Scratch::new();
    let flaky = "import random\nclass Bot:\n    def choose(self, turn):\n        \
        return 99 if random.random() < 0.05 else len(turn.moves) - 1\n";
    dir.write("flaky.py", flaky);
    let bots = "flaky.py builtin:simple builtin:random";
    dir.arena(&format!(
        "run {bots} --game ur --set pieces=2 --games 60 --seed 1 --out run"
    ))
    .ok()
    .prints("flaky (disqualified)");
    let games = dir.rows("run/games.csv");
    assert!(games.iter().any(|game| game["winner"] == "flaky"));
    assert!(!page(&dir, "").contains("The biggest upset"));
}

#[test]
fn no_file_but_a_page_is_replaced() {
    let dir = Scratch::new();
    dir.arena("run --game ur --set pieces=2 --games 4 --seed 1 --out run")
        .ok();
    dir.write("notes.txt", "mine");
    symlink(dir.path("run/moves.bin"), dir.path("link.html")).unwrap();
    let files = [
        "run/moves.bin",
        "run/run.json",
        "run/../run/games.csv",
        "notes.txt",
        "link.html",
    ];
    for file in files {
        let before = dir.bytes(file);
        dir.arena(&format!("report run --no-judge --out {file}"))
            .exits(2)
            .warns("--out");
        assert_eq!(dir.bytes(file), before, "{file}");
    }
    dir.arena("report run --no-judge --out run")
        .exits(2)
        .warns("is a folder");
    for _ in 0..2 {
        dir.arena("report run --no-judge --out page").ok();
    }
}

#[test]
fn a_write_that_fails_leaves_the_last_report() {
    let dir = Scratch::new();
    dir.arena("run --game ur --set pieces=2 --games 4 --seed 1 --out run")
        .ok();
    dir.arena("report run --no-judge").ok();
    let (before, count) = (dir.bytes("run/report.html"), || {
        dir.path("run").read_dir().unwrap().count()
    });
    let files = count();
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "ulimit -f 8; exec \"$0\" report run --no-judge",
        env!("CARGO_BIN_EXE_arena"),
    ]);
    Ran::from(limited.current_dir(dir.path("")))
        .exits(2)
        .warns("cannot write run/report.html");
    assert!(dir.bytes("run/report.html") == before);
    assert_eq!(count(), files);
}

#[test]
fn a_bot_that_joins_after_a_report_is_not_dealt_what_the_report_showed() {
    let dir = Scratch::new();
    let deals_of_newest = |out: &str, newcomers: &[&str]| {
        let bots = newcomers
            .iter()
            .map(|name| format!(" builtin:random:name={name}"));
        let bots = format!("builtin:simple builtin:random{}", bots.collect::<String>());
        let flags = format!("--game ur --set pieces=2 --games 4 --seed 1 --out {out}");
        dir.arena(&format!("run {bots} {flags}")).ok();
        let newest = newcomers.last().copied().unwrap_or("simple");
        let games = dir.rows(&format!("{out}/games.csv")).into_iter();
        let own = games.filter(|game| game["bot_1"] == newest || game["bot_2"] == newest);
        let deals: std::collections::BTreeSet<_> = own.map(|game| game["deal"].clone()).collect();
        Vec::from_iter(deals)
    };
    assert_eq!(deals_of_newest("run", &[]), ["0", "1"]);
    assert_eq!(deals_of_newest("run", &["before"]), ["0", "1"]);
    dir.arena("report run --no-judge --out published.html").ok();
    assert_eq!(deals_of_newest("run", &["before", "after"]), ["2", "3"]);
    dir.arena("report run --no-judge --for after").ok();
    assert_eq!(
        deals_of_newest("run", &["before", "after", "last"]),
        ["4", "5"]
    );
    assert_eq!(dir.arena("stats run --json").json()["games"], 40);
}
