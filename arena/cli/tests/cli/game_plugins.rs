//! Games that are loaded from libraries.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::{Ran, Scratch, repository};

/// Copies games of `arena/cli/tests/games` in, each as `NAME.so`.
pub fn with_games(names: &[&str]) -> Scratch {
    static BUILT: LazyLock<Vec<Value>> = LazyLock::new(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([
            "build",
            "--workspace",
            "--message-format=json-render-diagnostics",
        ]);
        for game in [
            "connect_four",
            "dominoes",
            "flawed",
            "oware_abapa",
            "pennies",
            "pig",
        ] {
            cargo.args(["--example", game]);
        }
        let built = Ran::from(cargo.current_dir(repository())).ok().stdout;
        built.lines().flat_map(serde_json::from_str).collect()
    });
    let dir = Scratch::new();
    for name in names {
        if std::env::var_os("ARENA_TEST_PLUGINS").is_some() {
            dir.add_bot(&format!("examples/{name}"), &format!("{name}.so"));
            continue;
        }
        let built = BUILT.iter().rfind(|built| built["target"]["name"] == *name);
        let library = built.unwrap()["filenames"][0].as_str().unwrap();
        dir.write(&format!("{name}.so"), fs::read(library).unwrap());
    }
    dir
}

const PYTHON_BOT: &str = "
class Bot:
    def choose(self, turn):
        assert turn.game == 'pig' and turn.view.mover == turn.seat and len(turn.view.banked) == 4
        bank, roll = turn.moves
        assert turn.after(bank).points[turn.seat] == turn.view.banked[turn.seat] + turn.view.pot
        return roll if turn.view.pot < 20 and roll.rolls == 1 else 'BANK'
";

#[test]
fn a_built_in_game_plays_the_same_games_as_a_plugin() {
    for (library, game, bots) in [
        (
            "connect_four",
            "connect-four",
            "heuristic.so builtin:random --set rows=5",
        ),
        ("oware_abapa", "oware-abapa", "heuristic.so builtin:simple"),
        (
            "dominoes",
            "dominoes",
            "heuristic.so builtin:random mcts:nodes=10 --set players=3",
        ),
    ] {
        let dir = with_games(&[library]);
        dir.add_bot("heuristic", "heuristic.so");
        let run = format!("run {bots} --games 30 --seed 1 --strict");
        dir.arena(&format!("{run} --game {game} --out a")).ok();
        dir.arena(&format!("{run} --game {library}.so --out b"))
            .ok();
        assert_eq!(dir.text("a/games.csv"), dir.text("b/games.csv"), "{game}");
        assert_eq!(dir.bytes("a/moves.bin"), dir.bytes("b/moves.bin"), "{game}");
        let replay = |run| dir.arena(&format!("replay {run} 3 --no-judge")).ok().stdout;
        assert_eq!(replay("a"), replay("b"));
    }
}

#[test]
fn every_command_takes_a_library_as_its_game() {
    let dir = with_games(&["pig", "connect_four"]);
    dir.write("twenty.py", PYTHON_BOT);
    let game = "--game pig.so --set goal=30";
    let bots = "twenty.py random simple mcts:nodes=20";
    dir.arena(&format!(
        "run {bots} {game} --set players=3 --games 6 --strict --out r"
    ))
    .ok();
    dir.arena("replay r 0")
        .ok()
        .prints("of pig")
        .prints("banked");
    dir.arena("replay r 0 --rerun").ok();
    dir.arena("review r --judge mcts:nodes=10").ok();
    dir.arena("report r --game pig.so").ok();
    assert!(dir.text("r/report.html").contains("in the pot"));
    dir.arena(&format!(
        "compare twenty.py simple {game} --games 40 --out c"
    ));
    assert!(!dir.rows("c/games.csv").is_empty());
    dir.arena(&format!("check twenty.py {game} --games 4"))
        .ok()
        .prints("fit for pig");
    let tune = "tune mcts:nodes=5 --param exploration=0.1..1 --games 40 --out t";
    dir.arena(&format!("{tune} {game} --json"))
        .prints("exploration");
    dir.arena(&format!("play {game}")).prints("seat 2: ");
    dir.arena("games pig.so").ok().prints("goal");
    dir.arena("perft --game connect_four.so --depth 3")
        .ok()
        .prints("343");
    dir.arena("analyse mcts --game connect_four.so --after '1 2 1 2 1 2'")
        .ok()
        .prints("100");
    dir.arena(&format!("run negamax random {game}"))
        .exits(2)
        .warns("Left out negamax: it plays only built-in games");
}

#[test]
fn a_run_holds_to_the_build_of_its_game() {
    let dir = with_games(&["pig", "flawed"]);
    let run = "run --seed 1 --out r --game";
    dir.arena(&format!("{run} pig.so --games 4")).ok();
    let manifest: Value = serde_json::from_str(&dir.text("r/run.json")).unwrap();
    assert_eq!(manifest["settings"]["game"], "pig");
    let hash = manifest["settings"]["game_file"]["hash"].as_str().unwrap();
    assert!(hash.starts_with("blake3:"), "{hash}");

    fs::rename(dir.path("pig.so"), dir.path("moved.so")).unwrap();
    dir.arena("stats r").ok();
    dir.arena("replay r 0").exits(2).warns("--game");
    dir.arena("replay r 0 --game moved.so").ok();
    dir.arena("replay r 0 --game flawed.so")
        .exits(2)
        .warns("is of pig");
    dir.arena(&format!("{run} moved.so --games 6")).ok();

    dir.write("rebuilt.so", [dir.bytes("moved.so"), vec![0]].concat());
    dir.arena(&format!("{run} rebuilt.so --games 8"))
        .exits(2)
        .warns("build");
    dir.arena("replay r 0 --game rebuilt.so")
        .ok()
        .warns("another build");
    assert_eq!(dir.rows("r/games.csv").len(), 6);
}

#[test]
fn a_games_panic_stops_the_run_with_the_cause_and_keeps_its_games() {
    let dir = with_games(&["flawed"]);
    let run = "run --game flawed.so --games 100000 --seed 1 --threads 1 --batch 8";
    let stopped = dir
        .arena(&format!("{run} --set flaw=panic --out broken"))
        .exits(2);
    stopped
        .warns("the game `flawed` panicked at")
        .warns("flawed.rs")
        .warns("two aces");
    dir.arena(&format!("{run} --out whole")).ok();
    let kept = dir.text("broken/games.csv");
    assert!(kept.lines().count() > 1 && dir.text("whole/games.csv").starts_with(&kept));
    dir.arena("stats broken").ok();
}

#[test]
fn a_flaw_in_the_game_is_never_a_bots_fault() {
    let dir = with_games(&["flawed"]);
    for (flaw, cause) in [
        ("search", "cannot guess"),
        ("endless", "has not ended"),
        ("code", "CODE_BITS"),
    ] {
        let bots = if flaw == "search" { "mcts random" } else { "" };
        let run = format!(
            "run {bots} --game flawed.so --set flaw={flaw} --games 2 --seed 1 --out {flaw}"
        );
        dir.arena(&run).exits(2).warns(cause);
        assert!(dir.rows(&format!("{flaw}/faults.csv")).is_empty());
    }
}

#[test]
fn check_holds_a_game_to_the_conformance_suite() {
    let dir = with_games(&["flawed", "pig"]);
    dir.arena("check pig.so").ok().prints("pig is fit");
    dir.arena("check --game flawed.so").ok();
    for (flaw, rule) in [
        ("endless", "ends"),
        ("clock", "repeats"),
        ("text", "text"),
        ("code", "record"),
        ("search", "views"),
        ("leak", "secrets"),
    ] {
        let ran = dir
            .arena(&format!("check --game flawed.so --set flaw={flaw} --json"))
            .exits(1);
        let json: Value = serde_json::from_str(&ran.stdout).unwrap();
        let broken = json["checks"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|check| check["fit"] == false);
        assert_eq!(
            Vec::from_iter(broken.map(|check| &check["name"])),
            [rule],
            "{json:#}"
        );
    }
}

#[test]
fn what_is_no_game_is_refused_with_the_reason() {
    let dir = with_games(&["pig"]);
    dir.add_bot("simple", "simple.so");
    dir.write("cut.so", &dir.bytes("pig.so")[..5000]);
    dir.write("notes.txt", "words");
    for (game, reason) in [
        ("missing.so", "no such file"),
        ("simple.so", "not a game's library"),
        ("cut.so", "truncated"),
        ("notes.txt", "not a shared library"),
        ("pig", "did you mean pig.so"),
        ("pig.so --set goal=5", "from 10 to 200"),
    ] {
        dir.arena(&format!("run --game {game}"))
            .exits(2)
            .warns(reason);
        assert!(!dir.path("results").exists());
    }
}

#[test]
fn a_new_game_and_its_new_bots_play_a_tournament() {
    let dir = Scratch::new();
    dir.arena("new-game 'My Game'")
        .ok()
        .prints("arena build 'My Game'");
    dir.arena("new-game 'My Game'")
        .exits(2)
        .warns("already exists");
    dir.arena("build 'My Game'").ok();
    let game = "--game 'My Game.so'";
    dir.arena(&format!("new typed {game}")).ok();
    dir.arena(&format!("new script.py {game}")).ok();
    dir.arena(&format!("new other --lang c {game}"))
        .exits(2)
        .warns("--lang python");
    // The bot builds with no game's folder beside it.
    fs::remove_dir_all(dir.path("My Game")).unwrap();
    for bot in ["typed", "script.py", "simple"] {
        let run = format!("run {bot}:name=it random {game} --build --games 10 --seed 1 --strict");
        dir.arena(&format!("{run} --out runs/{bot}")).ok();
        assert_eq!(
            dir.text(&format!("runs/{bot}/games.csv")),
            dir.text("runs/typed/games.csv")
        );
    }
    dir.arena("replay runs/typed 0").ok().prints("of my-game");
}

#[test]
fn a_plugins_seats_that_move_at_once_are_told_nothing_of_the_round_under_way() {
    let dir = with_games(&["pennies"]);
    dir.arena("check --game pennies.so --games 20").ok();
    let bot = "class Bot:
    def choose(self, turn):
        if turn.seat == 1:
            print(turn.view, turn.history, flush=True)
        return SIDE
";
    let play = |side: &str| {
        dir.write(
            &format!("{side}.py"),
            bot.replace("SIDE", &format!("{side:?}")),
        );
        dir.write("second.py", bot.replace("SIDE", "'heads'"));
        let flags = "--game pennies.so --games 2 --seed 1 --opening-moves 0 --threads 1 --strict";
        dir.arena(&format!("run {side}.py second.py {flags} --out {side}"))
            .ok();
        let games = dir.rows(&format!("{side}/games.csv"));
        let game = games.iter().find(|game| game["bot_1"] == side).unwrap();
        let log = dir.text(&format!("{side}/logs/second.log"));
        let first_turn = log.lines().find(|line| line.contains("rounds")).unwrap();
        (game["points_1"].clone(), first_turn.to_owned())
    };
    let (same, other) = (play("heads"), play("tails"));
    assert_eq!([&same.0, &other.0], ["3", "0"]);
    assert_eq!(same.1, other.1);
}
