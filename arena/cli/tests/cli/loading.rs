//! Finding, building, naming and loading plugins.

use std::fs;
use std::process::Command;

use crate::support::{Ran, Scratch, repository};

fn compile_table(dir: &Scratch, library: &str, flags: &[&str]) {
    let source = repository().join("arena/cli/tests/fixtures/sized_table.c");
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "-o"]).arg(dir.path(library));
    Ran::from(cc.args(flags).arg(source)).ok();
}

fn names(dir: &Scratch, run: &str) -> Vec<String> {
    let standings = dir.rows(&format!("{run}/standings.csv"));
    let mut names: Vec<String> = standings.iter().map(|row| row["bot"].clone()).collect();
    names.sort();
    names
}

#[test]
fn tables_shorter_and_longer_than_the_arenas_both_play() {
    let dir = Scratch::new();
    compile_table(&dir, "short.so", &["-DVERSION=1"]);
    compile_table(&dir, "long.so", &["-DVERSION=1", "-DLONG"]);
    let run = |bot: &str, out: &str| {
        let flags = "--game ur --games 20 --seed 1 --strict";
        dir.arena(&format!(
            "run {bot}:name=x builtin:random {flags} --out {out}"
        ))
        .ok();
        dir.text(&format!("{out}/games.csv"))
    };
    assert_eq!(run("short.so", "a"), run("builtin:simple", "b"));
    assert_eq!(run("long.so", "c"), dir.text("b/games.csv"));
}

#[test]
fn each_file_that_cannot_play_gets_one_line_and_the_run_goes_on() {
    let dir = Scratch::with_bots(&["simple"]);
    let whole = dir.bytes("simple.so");
    dir.write("text.so", "not a library");
    dir.write("empty.so", "");
    dir.write("script.py", "");
    dir.write("cut.so", &whole[..whole.len() / 2]);
    dir.write("stub.so", &whole[..20]);
    dir.write("nothing/readme.txt", "");
    compile_table(&dir, "other.so", &["-DVERSION=1", "-DNO_BOT"]);
    compile_table(&dir, "newer.so", &["-DVERSION=2"]);
    let causes = [
        ("missing.so", "no such file; check the path"),
        ("simple", "no such file; did you mean simple.so?"),
        ("script", "no such file; did you mean script.py?"),
        ("text.so", "not a shared library"),
        ("empty.so", "the file is empty"),
        ("cut.so", "truncated"),
        ("stub.so", "truncated"),
        ("nothing", "holds no bot"),
        ("other.so", "add `bot_api::export!`"),
        ("newer.so", "version 2 of ur"),
        ("simple.so:depth=3", "unknown option `depth`"),
    ];
    let bots = causes.map(|(bot, _)| bot).join(" ");
    for (flags, status) in [("", 0), ("--in-process", 0), ("--strict", 1)] {
        let run = format!("run {bots} simple.so builtin:random --game ur --games 2 {flags}");
        let stderr = dir.arena(&run).exits(status).stderr;
        for (bot, cause) in causes {
            let lines: Vec<&str> = stderr
                .lines()
                .filter(|line| line.contains(&format!(" {bot}: ")))
                .collect();
            assert!(
                matches!(lines[..], [line] if line.contains(cause)),
                "{bot}: {stderr}"
            );
        }
        assert_eq!(names(&dir, "results/latest"), ["random", "simple"]);
    }
    compile_table(&dir, "ur.so", &["-DVERSION=1"]);
    let refused = dir.arena("run ur.so simple.so --game oware").exits(2);
    refused
        .warns("does not play oware, only ur")
        .warns("but 1 can play");
}

#[test]
fn awkward_paths_play_the_bot_that_was_meant() {
    let dir = Scratch::new();
    dir.add_bot("simple", "ann/v1/bot.so");
    dir.add_bot("random", "ben/v1/bot.so");
    dir.add_bot("simple", "my bots/libfirst move.so");
    dir.add_bot("random", "x.so");
    dir.add_bot("random", "odd:a=1,b.so");
    let bots = "ann/v1/bot.so ben/v1/bot.so 'my bots' x.so x.so odd:a=1,b.so x.so:name=mine";
    dir.arena(&format!(
        "run {bots} --game ur --games 30 --seed 1 --strict --out a"
    ))
    .ok();
    let all = [
        "ann/v1/bot",
        "ben/v1/bot",
        "first move",
        "mine",
        "odd:a=1,b",
        "x",
        "x#2",
    ];
    assert_eq!(names(&dir, "a"), all);
    let standings = dir.rows("a/standings.csv");
    let mut best = [&standings[0]["bot"], &standings[1]["bot"]];
    best.sort();
    assert_eq!(best, ["ann/v1/bot", "first move"]);
}

#[test]
fn a_name_cannot_steer_a_terminal_or_a_spreadsheet() {
    let dir = Scratch::new();
    dir.add_bot("simple", "bots/=1+1.so");
    dir.add_bot("simple", "bots/red\u{1b}[31m\n\"x\".so");
    let ran = dir.arena("run bots --game ur --games 2 --out a").ok();
    assert!(!ran.stdout.contains('\u{1b}') && !ran.stderr.contains('\u{1b}'));
    assert_eq!(names(&dir, "a"), ["'=1+1", "red\u{fffd}[31m \"x\""]);
    assert_eq!(dir.rows("a/games.csv")[0]["bot_1"], "'=1+1");
}

/// A crate whose bot plays Ur's last legal move.
fn write_crate(dir: &Scratch, name: &str, sdk: &std::path::Path) {
    let api = sdk.join("bot-api");
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '2024'\n[lib]\ncrate-type = ['cdylib']\n\
         [dependencies]\nbot-api = {{ path = {api:?} }}\n[workspace]\n"
    );
    dir.write(&format!("bots/{name}/Cargo.toml"), manifest);
    let lock = fs::read(repository().join("Cargo.lock")).unwrap();
    dir.write(&format!("bots/{name}/Cargo.lock"), lock);
    let source = "use bot_api::{Decline, Player, Setup, Turn, games::ur::Ur};
        #[derive(Clone)]
        struct Last;
        impl Player<Ur> for Last {
            fn load(_: &mut Setup<Ur>) -> Result<Self, Decline> { Ok(Last) }
            fn choose(&mut self, turn: &mut Turn<Ur>) -> usize { turn.moves().len() - 1 }
        }
        bot_api::export!(Ur => Last);";
    dir.write(&format!("bots/{name}/src/lib.rs"), source);
}

#[test]
fn a_new_bot_is_built_dropped_in_and_played_and_a_broken_one_left_out() {
    let dir = Scratch::new();
    dir.add_bot("random", "bots/random.so");
    write_crate(&dir, "last", repository());
    write_crate(&dir, "typo", repository());
    dir.write("bots/typo/src/lib.rs", "fn");
    dir.add_bot("simple", "bots/typo.so");

    // Confined, each crate would compile `abi_stable` for itself.
    dir.arena("build --no-sandbox")
        .exits(2)
        .prints("bots/last.so")
        .warns("1 of 2 bots did not build");
    let ran = dir
        .arena("run bots --build --no-sandbox --game ur --games 100 --seed 1 --out a")
        .ok();
    ran.warns("left out bots/typo: it does not compile");
    assert_eq!(names(&dir, "a"), ["last", "random"]);
    assert_eq!(dir.rows("a/standings.csv")[0]["bot"], "last");
    dir.arena("build nowhere")
        .exits(2)
        .warns("not a bot's folder");
}

#[test]
fn a_bot_built_against_edited_types_is_refused() {
    let dir = Scratch::new();
    fs::create_dir(dir.path("sdk")).unwrap();
    let mut copy = Command::new("cp");
    copy.args(["-R", "games", "bot-api"]).arg(dir.path("sdk"));
    Ran::from(copy.current_dir(repository())).ok();
    let workspace = fs::read_to_string(repository().join("Cargo.toml")).unwrap();
    let shared = &workspace
        [workspace.find("[workspace.package]").unwrap()..workspace.find("[profile").unwrap()];
    dir.write("sdk/Cargo.toml", format!("[workspace]\n{shared}"));
    let ur = dir.text("sdk/games/src/ur/mod.rs");
    let swapped = ur
        .replace("pub mine:", "pub @:")
        .replace("pub theirs:", "pub mine:");
    dir.write(
        "sdk/games/src/ur/mod.rs",
        swapped.replace("pub @:", "pub theirs:"),
    );
    write_crate(&dir, "edited", &dir.path("sdk"));

    let ran = dir
        .arena("run bots --build --no-sandbox builtin:simple --game ur")
        .exits(2);
    ran.warns(
        "edited.so: it was built against edited types: the layout of ur's view differs; rebuild",
    );
}
