//! `analyse --positions`, and moves as players write them.

use serde_json::{Value, json};

use crate::support::{Scratch, repository};

const ASK: &str = "--game connect-four --positions suite.txt";

/// The first of the known positions that are quick to prove.
fn known_cases() -> Vec<Value> {
    let path = repository().join("solver/tests/data/connect-four-values.jsonl");
    let text = std::fs::read_to_string(path).unwrap();
    let cases = text
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    cases
        .filter(|case| case["after"].as_str().unwrap().len() > 30)
        .take(40)
        .collect()
}

fn lines(cases: &[Value], line: impl Fn(&Value) -> String) -> String {
    cases.iter().map(|case| line(case) + "\n").collect()
}

fn run_together(case: &Value) -> String {
    case["after"].as_str().unwrap().replace(' ', "")
}

#[test]
fn known_values_are_proved_and_perfect_gets_them_all_right() {
    let (dir, cases) = (Scratch::new(), known_cases());
    dir.write("suite.txt", lines(&cases, run_together));
    let result = dir.arena(&format!("analyse perfect {ASK} --json")).json();
    assert_eq!(
        [&result["right"], &result["scored"], &result["estimated"]],
        [40, 40, 0]
    );
    for (case, position) in cases.iter().zip(result["positions"].as_array().unwrap()) {
        for valued in position["moves"].as_array().unwrap() {
            let known = &case["values"][valued["move"].as_str().unwrap()];
            assert_eq!(
                [&valued["judge_value"], &valued["value"], &valued["proved"]],
                [known, known, &json!(true)]
            );
        }
    }
}

#[test]
fn a_suite_scores_the_same_however_it_is_written() {
    let (dir, cases) = (Scratch::new(), known_cases());
    let score = |file: Vec<u8>, flags: &str| {
        dir.write("suite.txt", file);
        dir.arena(&format!("analyse simple {ASK} --json {flags}"))
            .json()
    };
    let plain = score(lines(&cases, run_together).into(), "");
    assert!((1..30).contains(&plain["right"].as_u64().unwrap()));
    let spaced = lines(&cases, |case| {
        format!("{} # a comment\r\n", case["after"].as_str().unwrap())
    });
    let utf16 = format!("\u{feff}{spaced}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let positions = lines(plain["positions"].as_array().unwrap(), |it| {
        it["position"].as_str().unwrap().into()
    });
    for (file, flags) in [
        (utf16, ""),
        (positions.into(), ""),
        (lines(&cases, |case| run_together(case) + " -2").into(), ""),
        (lines(&cases, Value::to_string).into(), "--no-judge"),
    ] {
        assert_eq!(score(file, flags)["share"], plain["share"]);
    }
}

#[test]
fn a_fault_costs_one_position_and_a_bad_line_is_named() {
    let dir = Scratch::new();
    dir.write("bot.py", "class Bot:\n    def choose(self, turn):\n        print(turn.history)\n        return str(4 // turn.seat)\n");
    let best = |after| json!({"after": after, "best": ["4"]});
    dir.write(
        "suite.txt",
        lines(&[best("44"), best("445")], Value::to_string),
    );
    let ask = format!("analyse bot.py {ASK} --no-judge");
    dir.arena(&ask)
        .ok()
        .prints("1 of 2 positions right: 50.0 %")
        .prints("ZeroDivisionError");
    let result = dir.arena(&format!("{ask} --json")).json();
    assert_eq!(
        result["positions"][1]["printed"],
        json!(["['4', '4', '5']"])
    );

    for (file, words) in [
        ("44\n\n4444444\n", "line 3: move 7"),
        ("1212121\n", "line 1: the game is over"),
        ("4453 2\n445 1\n", "could be a score or more moves"),
        ("# nothing\n", "no position"),
        ("{\"moves\": \"44\"}\n", "neither `after` nor `position`"),
    ] {
        dir.write("suite.txt", file);
        dir.arena(&ask).exits(2).warns(words);
    }
}

#[test]
fn moves_may_be_run_together_only_where_that_has_one_reading() {
    let dir = Scratch::new();
    let moves = |game: &str, after: &str| {
        dir.arena(&format!("moves --game {game} --after '{after}' --json"))
    };
    for (game, together, apart) in [
        ("connect-four", "4453", "4 4 5 3"),
        ("othello", "F5d6C3", "f5, d6, c3"),
        ("kalah", "361", "3 6 1"),
    ] {
        assert_eq!(moves(game, together).json(), moves(game, apart).json());
    }
    moves("connect-four --set columns=12", "4453")
        .exits(2)
        .warns("1 to 12");
    moves("othello", "f5d6a1")
        .exits(2)
        .warns("move 3")
        .warns("`a1`");
}

#[test]
fn a_score_on_some_lines_only_is_never_played_as_a_move() {
    let dir = Scratch::new();
    let analyse = "analyse builtin:simple --game connect-four --positions suite.txt";
    for score in ["2", "-2"] {
        dir.write(
            "suite.txt",
            format!("36333621544224\n34334446375465 {score}\n"),
        );
        dir.arena(analyse)
            .exits(2)
            .warns("line 2: the number that ends it");
    }
    dir.write(
        "suite.txt",
        r#"{"after": "112233", "best": [1, 2, 3, 4, 5, 6, "7"]}"#,
    );
    assert_eq!(
        dir.arena(&format!("{analyse} --no-judge --json"))
            .ok()
            .json()["positions"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}
