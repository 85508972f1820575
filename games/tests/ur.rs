//! Ur against independent cases, a plain engine and its published figures.

use games::ur::{HOME, Move, Ur, WAITING};
use games::{Game, MoveList, Options, Phase, Random, Rng};
use serde_json::{Value, json};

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
    let cases = include_str!("data/ur-legal-moves.jsonl");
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

fn plain_moves(mine: [i8; 7], theirs: [i8; 7], roll: u8) -> Vec<Move> {
    let all = (0..).zip(mine).map(|(token, from)| Move {
        token,
        from,
        to: from + roll as i8,
        roll,
    });
    let free = |to| to == HOME || !(mine.contains(&to) || to == 7 && theirs.contains(&7));
    all.filter(|m| roll > 0 && m.to <= HOME && free(m.to))
        .collect()
}

#[test]
fn packed_sides_agree_with_plain_arrays() {
    let mut rng = Rng::from_number(1);
    for round in 0..700 {
        let mut game = Ur::new(&Options::default().with("pieces", round % 7 + 1)).unwrap();
        while game.phase() != Phase::Over {
            game.resolve(game.sample_chance(&mut rng));
            let seat = game.mover();
            let (mut mine, theirs) = (game.tokens(seat), game.tokens(1 - seat));
            let moves = game.moves();
            assert_eq!(moves, plain_moves(mine, theirs, game.roll().unwrap()));
            let Some(&m) = rng.pick(&moves) else {
                game.pass();
                continue;
            };
            game.play(m);
            mine[usize::from(m.token)] = m.to;
            let captured = |place| place == m.to && (4..=11).contains(&place);
            let theirs = theirs.map(|place| if captured(place) { WAITING } else { place });
            assert_eq!((game.tokens(seat), game.tokens(1 - seat)), (mine, theirs));
            assert_eq!(game.mover() == seat, [3, 7, 13].contains(&m.to));
        }
    }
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
