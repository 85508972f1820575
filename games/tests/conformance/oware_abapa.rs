//! Classic Oware against OpenSpiel's games and figures.

use games::oware_abapa::{OwareAbapa, View};
use games::{Game, Options, Rng};
use serde_json::{Value, json};

use crate::playing::{mean_steps, perft};

fn start() -> OwareAbapa {
    OwareAbapa::new(&Options::default()).unwrap()
}

/// Seat 1 is to move.
fn at(pits: [u8; 12], points: [u8; 2]) -> OwareAbapa {
    let view = View {
        pits,
        points,
        ..start().view()
    };
    OwareAbapa::from_view(&view, 0, &[], &mut Rng::from_number(0))
}

#[test]
fn every_case_ends_as_it_does_in_openspiel() {
    let cases = include_str!("../data/oware-abapa-games.jsonl");
    assert_eq!(cases.lines().count(), 134);
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let mut game = start();
        for pit in case["moves"].as_array().unwrap() {
            game.play(game.parse_move(&pit.to_string()).unwrap());
        }
        let end = game.outcome().unwrap().ending.name();
        assert_eq!(end.replace("normal", "majority"), case["end"], "{line}");
        let points = json!([game.points(0), game.points(1)]);
        assert_eq!(points, case["final_scores"], "{line}");
    }
}

#[test]
fn a_move_that_would_take_the_whole_row_takes_nothing() {
    let mut game = at([1, 0, 0, 0, 0, 2, 1, 2, 0, 0, 0, 0], [21, 21]);
    game.play(game.parse_move("6").unwrap());
    assert_eq!(game.pits(), [1, 0, 0, 0, 0, 0, 2, 3, 0, 0, 0, 0]);
    assert_eq!(game.points(0), 21);
}

#[test]
fn perft_gives_the_published_counts() {
    assert_eq!(
        perft(&start(), 8),
        [6, 36, 190, 1_014, 5_219, 27_332, 139_157, 711_414]
    );
}

#[test]
fn random_games_last_about_104_moves() {
    let moves = mean_steps(&start(), 5000);
    assert!((moves - 104.0).abs() < 2.0, "{moves}");
}

#[test]
fn illegal_moves_name_their_rule() {
    let game = at([1, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0], [22, 22]);
    assert_eq!(game.parse_move(" 6 ").unwrap().pit, 5);
    for (text, rule) in [
        ("1", "must reach it"),
        ("2", "pit 2 is empty"),
        ("7", "its pits are 1 to 6"),
        ("0", "its pits are 1 to 6"),
        ("3R", "its pits are 1 to 6"),
    ] {
        let error = game.parse_move(text).unwrap_err();
        assert!(error.rule.contains(rule), "{error}");
    }
}
