//! `arena analyse`, and the debuggers.

use std::fs::File;
use std::process::Command;

use serde_json::{Value, json};

use crate::replay::build_talker;
use crate::support::{Ran, Scratch};

fn best(analysis: &Value, key: &str) -> Value {
    let moves = analysis["moves"].as_array().unwrap().iter().rev();
    let value = |valued: &&Value| valued[key].as_f64().unwrap();
    moves.max_by(|a, b| value(a).total_cmp(&value(b))).unwrap()["move"].clone()
}

#[test]
fn a_searcher_finds_the_win_and_values_every_move() {
    let flags = "builtin:negamax --game connect-four --after '1 2 1 2 1 2'";
    let dir = Scratch::new();
    let analysis = dir.arena(&format!("analyse {flags} --json")).json();
    assert_eq!(analysis["move"], "1");
    assert_eq!(analysis["moves"].as_array().unwrap().len(), 7);
    assert_eq!(
        analysis["moves"][0],
        json!({"move": "1", "value": 1.0, "judge_value": 1.0, "proved": true})
    );
    // Any move but the win or the block loses at once.
    assert_eq!(analysis["moves"][6]["value"], 0.0);
    dir.arena(&format!("analyse {flags}"))
        .ok()
        .prints("negamax (seat 1) plays 1.")
        .prints("are exact");
}

#[test]
fn every_game_can_be_analysed_by_a_bot_with_no_values_of_its_own() {
    let dir = Scratch::new();
    for game in games::names() {
        let analysis = dir
            .arena(&format!("analyse builtin:simple --game {game} --json"))
            .json();
        if let Some(first) = analysis["moves"].get(0) {
            assert_eq!(analysis["move"], first["move"], "{game}");
            assert!(
                first["value"].is_null() && first["judge_value"].is_f64(),
                "{game}"
            );
        } else {
            assert!(analysis["move"].is_null(), "{game}");
        }
    }
}

#[test]
fn a_worst_move_of_a_review_is_found_again_by_its_turn() {
    let dir = Scratch::new();
    for game in ["backgammon", "dominoes", "oware-abapa"] {
        dir.arena(&format!(
            "run builtin:simple builtin:heuristic --game {game} --games 2 --seed 1 --out {game}"
        ))
        .ok();
        let review = dir.arena(&format!("review {game} --json")).json();
        let bot = &review["bots"][1];
        let (name, worst) = (bot["bot"].as_str().unwrap(), &bot["worst_moves"][0]);
        let (id, turn) = (&worst["game_id"], &worst["turn"]);
        let flags = format!("--run {game} --game-id {id} --turn {turn} --json");
        let analysis = dir.arena(&format!("analyse builtin:{name} {flags}")).json();
        assert_eq!(
            [&analysis["move"], &analysis["played"]],
            [&worst["played"]; 2],
            "{game}"
        );
        assert_eq!(best(&analysis, "judge_value"), worst["best"], "{game}");
    }
}

#[test]
fn what_the_bot_prints_is_shown_and_the_turn_of_a_forfeit_can_be_asked_about() {
    let dir = Scratch::new();
    build_talker(&dir, "count");
    dir.arena("run talker.so builtin:random --game ur --seed 1 --games 1 --out run")
        .ok();
    let analyse = "analyse talker.so --run run --turn 1";
    dir.arena(analyse)
        .exits(2)
        .prints("weighing 7 moves")
        .warns("chose index 7");
    build_talker(&dir, "0");
    let analysis = dir.arena(&format!("{analyse} --json")).json();
    assert!(
        analysis["printed"][0]
            .as_str()
            .unwrap()
            .ends_with("weighing 7 moves")
    );
    assert!(analysis["played"].is_null());
    for turn in [0, 2] {
        let ran = dir.arena(&format!("analyse talker.so --run run --turn {turn}"));
        ran.exits(2).warns("its turns run from 1 to 1");
    }
}

#[test]
fn a_wrong_call_is_explained() {
    let dir = Scratch::new();
    for (flags, cause) in [
        ("builtin:simple", "--game"),
        ("missing.so --game ur", "missing.so"),
        ("builtin:neural --game ur", "does not play ur"),
        (
            "builtin:simple --game ur --judge builtin:simple",
            "offers no win chances",
        ),
        (
            "builtin:simple --game connect-four --after '1 2 1 2 1 2 1'",
            "is over",
        ),
        (
            "builtin:simple --game backgammon --position 4HPwATDgc",
            "14 letters",
        ),
        ("builtin:simple --run nowhere --turn 1", "nowhere"),
    ] {
        dir.arena(&format!("analyse {flags}")).exits(2).warns(cause);
    }
}

const STOPPING_BOT: &str = "\
class Stopper:
    def choose(self, turn):
        secret = 6 * 7
        breakpoint()
        return 0
";

#[test]
fn a_python_bot_stops_at_its_breakpoint_under_analyse_and_rerun() {
    let dir = Scratch::new();
    dir.write("stopper.py", STOPPING_BOT);
    dir.write("typed", "p secret + 1000\nc\n");
    dir.arena("run stopper.py builtin:random --game oware --games 1 --seed 1 --out run")
        .ok();
    let debug = |line: &str| {
        let ran = Ran::from(
            dir.command(line)
                .stdin(File::open(dir.path("typed")).unwrap()),
        );
        ran.ok().warns("(Pdb)").warns("1042")
    };
    assert_eq!(
        debug("analyse stopper.py --game oware --json").json()["move"],
        "1S"
    );
    debug("replay run 0 --rerun --no-judge").prints("The game ends after");
}

#[test]
#[ignore = "needs gdb, which scripts/test installs"]
fn gdb_stops_in_a_bot_that_was_built_for_it() {
    for language in ["c", "rust"] {
        let dir = Scratch::new();
        dir.arena(&format!("new mybot --game ur --lang {language}"))
            .ok();
        dir.arena("build mybot --debug").ok();
        // gdb finds a Rust function only by its whole path, so the manual has it stop at a line.
        let stop = match std::fs::read_to_string(dir.path("mybot/src/lib.rs")) {
            Ok(source) => {
                let line = source.lines().position(|line| line.contains("fn choose"));
                format!("break src/lib.rs:{}", line.unwrap() + 2)
            }
            Err(_) => "break choose".to_owned(),
        };
        let arena = dir.command("analyse mybot.so --game ur --seed 1 --in-process");
        let mut gdb = Command::new("gdb");
        gdb.args(["-batch", "-ex", "set breakpoint pending on", "-ex", &stop]);
        gdb.args(["-ex", "run", "-ex", "info args", "--args"]);
        gdb.arg(arena.get_program()).args(arena.get_args());
        let ran = Ran::from(gdb.current_dir(dir.path("")));
        ran.ok().prints("Breakpoint 1, ").prints("turn = ");
    }
}
