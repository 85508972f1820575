//! Agents for Kaggle's Connect X.

use std::env;
use std::process::Command;

use crate::support::{Ran, Scratch};

fn with_witness() -> Scratch {
    let dir = Scratch::new();
    dir.copy_in("arena/cli/tests/fixtures/kaggle_witness.py", "witness.py");
    dir
}

fn seen(output: &str) -> Vec<&str> {
    output
        .lines()
        .filter(|line| line.starts_with("seen "))
        .collect()
}

#[test]
#[ignore = "needs kaggle-environments; scripts/test runs it"]
fn an_agent_is_given_what_kaggles_own_package_gives_it() {
    let dir = with_witness();
    let mut python = Command::new(env::var_os("ARENA_PYTHON").unwrap_or("python3".into()));
    let theirs = Ran::from(python.arg("witness.py").current_dir(dir.path(""))).ok();
    let bots = "witness.py:name=a witness.py:name=b";
    dir.arena(&format!(
        "run {bots} --game connect-four --opening-moves 0 --games 1 --strict --out run"
    ))
    .ok();
    let ours = dir.text("run/logs/a.log") + &dir.text("run/logs/b.log");
    let [mut ours, mut theirs] = [&ours, &theirs.stdout].map(|output| seen(output));
    ours.sort_unstable();
    theirs.sort_unstable();
    assert!(theirs.len() > 8);
    assert_eq!(ours, theirs);
}

#[test]
fn an_agent_plays_a_hundred_games_each_with_fresh_globals() {
    let dir = with_witness();
    dir.duel("witness.py", "--game connect-four --games 100 --strict")
        .ok();
    let log = dir.text("run/logs/witness.log");
    let first_moves = seen(&log)
        .into_iter()
        .filter(|line| line.starts_with("seen [0,"));
    assert!(first_moves.count() >= 95);
}

#[test]
fn an_agent_is_told_the_board_and_the_clock_of_the_run() {
    let dir = with_witness();
    let flags =
        "--game connect-four --set columns=9 --set rows=5 --move-time 500ms --games 2 --strict";
    dir.duel("witness.py", flags).ok();
    let log = dir.text("run/logs/witness.log");
    for field in [
        r#""actTimeout": 0.5"#,
        r#""columns": 9"#,
        r#""rows": 5"#,
        r#""remainingOverageTime": 0"#,
    ] {
        assert!(log.contains(field), "{field} in {log}");
    }
}

#[test]
fn an_agent_that_names_no_free_column_is_told_so_in_its_own_numbers() {
    let dir = Scratch::new();
    for (answer, words) in [
        ("7", "returned 7; return a column from 0 to 6"),
        ("None", "returned None"),
        ("'3'", "returned '3'"),
        ("0", "returned 0, but that column is full"),
    ] {
        dir.write(
            "mine.py",
            format!("def agent(o):\n    return {answer}\ndef helper(obs):\n    pass\n"),
        );
        let ran = dir.arena("analyse mine.py --game connect-four --after 111111 --no-judge");
        ran.exits(2).warns("illegal_move").warns(words);
    }
    dir.leaves_out("mine.py", "othello", "a Kaggle agent plays connect-four");
}
