//! Ur against independent cases and its published figures.

use games::ur::Ur;
use games::{Game, MoveList, Options};
use serde_json::{Value, json};

use crate::playing::mean_steps;

fn start() -> Ur {
    Ur::new(&Options::default()).unwrap()
}

fn side_text(case: &Value, side: &str) -> String {
    let count = |what| case[format!("{side}_{what}")].as_u64().unwrap() as usize;
    let tiles = case[side].as_array().unwrap().iter().map(Value::to_string);
    let mut places: Vec<String> = tiles.collect();
    places.extend(vec!["w".to_owned(); count("waiting")]);
    places.extend(vec!["h".to_owned(); count("home")]);
    places.join(",")
}

#[test]
fn distinct_moves_match_every_case() {
    let cases = include_str!("../data/ur-legal-moves.jsonl");
    assert_eq!(cases.lines().count(), 1000);
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let (me, opp) = (side_text(&case, "me"), side_text(&case, "opp"));
        let game = start().with_position(&format!("{me}/{opp}/{}", case["roll"]));
        let game = game.unwrap();
        let mut moves = MoveList::new().fill_distinct(&game).to_vec();
        moves.sort_by_key(|m| m.from);
        let described = moves.iter().map(|&m| {
            let mut after = game;
            after.play(m);
            let captures = after.tokens(1) != game.tokens(1);
            json!({"from": m.from, "to": m.to, "captures": captures, "again": after.mover() == 0})
        });
        assert_eq!(described.collect::<Value>(), case["moves"], "{line}");
    }
}

#[test]
fn random_games_last_169_rolls() {
    // A roll and its move or pass are two steps.
    let rolls = mean_steps(&start(), 3000) / 2.0;
    assert!((rolls - 169.1).abs() < 2.0, "{rolls}");
}

#[test]
fn impossible_positions_name_their_rule() {
    for (text, rule) in [
        ("", "MOVER/OPPONENT/ROLL"),
        ("2,2/w,w/1", "two tokens of one side are on tile 2"),
        ("5/5/1", "shared tile 5"),
        ("w/w,w", "not 1 and 2"),
        ("14/w", "`14` is not w, h or a tile"),
        ("w/w/5", "a roll is 0 to 4"),
        ("h/h", "only one side"),
        ("w,w,w,w,w,w,w,w/w", "at most 7"),
    ] {
        let error = start().with_position(text).unwrap_err();
        assert!(error.rule.contains(rule), "{error}");
    }
}

#[test]
fn illegal_moves_name_their_rule() {
    let game = start().with_position("5,3,w/7,w,w/2").unwrap();
    assert_eq!(game.parse_move(" 3 : W-1 ").unwrap().to_string(), "3:w-1");
    for (text, rule) in [
        ("1:5-7", "tile 7 is safe"),
        ("2:3-5", "its own side"),
        ("2:3-4", "whole roll"),
        ("2:w-1", "token 2 is at 3"),
        ("4:w-1", "from 1 to 3"),
        ("e8", "TOKEN:FROM-TO"),
    ] {
        let error = game.parse_move(text).unwrap_err();
        assert!(error.rule.contains(rule), "{error}");
    }
}
