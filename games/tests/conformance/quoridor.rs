//! Quoridor against independent cases, a plain engine and its published figures.

use std::collections::HashSet;

use games::quoridor::{Kind, Move, Quoridor};
use games::{Ending, Game, MoveList, Options, Phase, Random, Rng};
use serde_json::{Value, json};

use crate::plain::quoridor::{Lists, all_of_kind, all_walls};
use crate::playing::perft;

fn start(options: &str) -> Quoridor {
    Quoridor::new(&Options::parse(options.split_whitespace()).unwrap()).unwrap()
}

fn after(options: &str, moves: &str) -> Quoridor {
    let mut game = start(options);
    for text in moves.split_whitespace() {
        game.play(game.parse_move(text).unwrap());
    }
    game
}

fn sorted_names(moves: impl Iterator<Item = Move>) -> Value {
    let mut names: Vec<String> = moves.map(|m| m.to_string()).collect();
    names.sort();
    names.into()
}

#[test]
fn legal_moves_match_every_case() {
    let cases = include_str!("../data/quoridor-legal-moves.jsonl");
    assert_eq!(cases.lines().count(), 266);
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let list = |key: &str| {
            Vec::from_iter(case[key].as_array().unwrap().iter().flat_map(Value::as_str))
        };
        let sorted = |key| {
            let mut names = list(key);
            names.sort();
            Value::from(names)
        };
        let options = format!("size={} walls={}", case["size"], case["walls"]);
        let game = after(&options, &list("moves").join(" "));
        let (steps, walls): (Vec<Move>, Vec<Move>) =
            game.moves().iter().partition(|m| m.kind() == Kind::Pawn);
        assert_eq!(
            sorted_names(steps.into_iter()),
            sorted("pawn_moves"),
            "{line}"
        );
        assert_eq!(walls.len(), case["wall_count"], "{line}");
        let cutting = all_walls(game.size()).filter(|wall| {
            let parsed = game.parse_move(&wall.to_string());
            parsed.is_err_and(|error| error.rule.contains("no route"))
        });
        assert_eq!(
            sorted_names(cutting),
            sorted("illegal_by_blocking"),
            "{line}"
        );
    }
}

#[test]
fn perft_gives_the_published_counts() {
    for (options, counts) in [
        ("size=9 walls=10", &[131, 16_677, 2_062_264][..]),
        ("size=5 walls=3", &[35, 1_109, 31_540, 794_442]),
        ("size=3 walls=1", &[11, 77, 316, 1_172, 3_452, 9_002]),
        ("size=3 walls=0", &[3, 9, 20, 48, 108, 266]),
    ] {
        assert_eq!(perft(&start(options), counts.len()), counts, "{options}");
    }
}

#[test]
fn random_games_last_238_moves_and_39_percent_reach_the_limit() {
    const GAMES: u32 = 4000;
    let (mut rng, mut moves) = (Rng::from_number(1), MoveList::new());
    let (mut played, mut drawn) = (0, 0);
    for _ in 0..GAMES {
        let mut game = start("");
        while let Some(&chosen) = rng.pick(moves.fill(&game)) {
            game.play(chosen);
        }
        played += game.view().moves_played;
        drawn += u32::from(game.outcome().unwrap().ending == Ending::MoveLimit);
    }
    let mean = |total| f64::from(total) / f64::from(GAMES);
    assert!((mean(played) - 238.0).abs() < 5.0, "{}", mean(played));
    assert!((mean(drawn) - 0.39).abs() < 0.03, "{}", mean(drawn));
}

fn assert_agree(game: &Quoridor, plain: &mut Lists) {
    let (board, walls) = (game.draw(None), plain.legal_walls());
    let mut expected = plain.pawn_moves(game.mover());
    assert!(!expected.is_empty(), "{board}");
    expected.extend(walls.iter().map(|&(wall, _)| wall));
    assert_eq!(game.moves(), expected, "{board}");
    for seat in 0..2 {
        let (distance, across) = (game.distance(seat), game.walls_across_routes(seat));
        assert_eq!(Some(distance), plain.distance(seat), "{board}");
        for (wall, after) in &walls {
            assert!(
                after[seat] == distance || across.contains(*wall),
                "{wall}\n{board}"
            );
        }
    }
    let size = game.size();
    let named = all_of_kind(Kind::Pawn, size).chain(all_walls(size));
    let parsed: HashSet<Move> = named
        .flat_map(|m| game.parse_move(&m.to_string()))
        .collect();
    assert_eq!(parsed, expected.into_iter().collect(), "{board}");
}

#[test]
fn bitboards_agree_with_a_plain_engine_when_walls_abound_and_pawns_meet() {
    let mut rng = Rng::from_number(2);
    // The plain engine is slow on large boards, so there it checks only some of the turns.
    for (size, games, one_in) in [
        (3, 60, 1),
        (5, 40, 1),
        (7, 12, 2),
        (9, 12, 6),
        (11, 3, 12),
        (25, 1, 200),
    ] {
        for _ in 0..games {
            let mut game = start(&format!(
                "size={size} walls=255 max-moves={}",
                size * size + 9
            ));
            let mut plain = Lists::of_size(size);
            while let Phase::Move(seat) = game.phase() {
                if rng.below(one_in) == 0 {
                    assert_agree(&game, &mut plain);
                }
                // Pawns head for their goals often enough to meet.
                let moves = game.moves();
                let choices = [1, 3, moves.len(), moves.len()][rng.below(4)].min(moves.len());
                let chosen = moves[rng.below(choices)];
                game.play(chosen);
                plain.play(seat, chosen);
            }
        }
    }
}

#[test]
fn walls_across_routes_are_only_those_on_a_shortest_route() {
    let across = start("size=3").walls_across_routes(0);
    assert_eq!(
        sorted_names(across.iter()),
        json!(["a2h", "a3h", "b2h", "b3h"])
    );
}

#[test]
fn default_walls_follow_the_size() {
    let walls = (3..=25)
        .step_by(2)
        .map(|size| start(&format!("size={size}")).walls_left(0));
    assert_eq!(
        Vec::from_iter(walls),
        [0, 3, 6, 10, 13, 17, 20, 24, 27, 31, 34, 38]
    );
    assert_eq!(start("size=25").moves().len(), 3 + 2 * 24 * 24);
}

#[test]
fn a_win_on_the_last_move_beats_the_limit() {
    let won = after("size=3 max-moves=2", "b2 b3");
    assert_eq!(
        (
            won.outcome().unwrap().winner(),
            won.points(0),
            won.points(1)
        ),
        (Some(1), 0, 1)
    );
    let drawn = after("size=3 max-moves=2", "b2 a1").outcome().unwrap();
    assert_eq!((drawn.ending, drawn.score(0)), (Ending::MoveLimit, 0.5));
}

#[test]
fn an_analysis_board_plays_on_for_either_seat() {
    let mut board = after("size=3 max-moves=1", "a3");
    board.lift_move_limit();
    board.set_walls_left(0, 1);
    for text in ["a2", "b3v", "a1"] {
        board.set_mover(0);
        board.play(board.parse_move(text).unwrap());
    }
    assert_eq!(board.outcome().unwrap().winner(), Some(0));
    assert!(board.parse_move("b2").is_ok());
    assert_eq!(
        Quoridor::from_view(&board.view(), 1, &[], &mut Rng::from_number(0)),
        board
    );
}

#[test]
fn views_moves_and_codes_keep_their_form() {
    let game = after("", "e8 c2h");
    let view = serde_json::to_value(game.view()).unwrap();
    assert_eq!(
        view["pawns"],
        json!([{"column": 4, "row": 7}, {"column": 4, "row": 0}])
    );
    assert_eq!(view["walls"]["horizontal"][0], 0b100);
    let wall = game.parse_move(" B4 v ").unwrap();
    assert_eq!(
        json!(wall),
        json!({"kind": "vertical", "column": 1, "row": 3})
    );
    assert_eq!((wall.code, Quoridor::encode(wall)), (2145, 1326));
    assert_eq!((size_of_val(&game.view()), size_of_val(&wall)), (208, 2));
}

#[test]
fn wrong_options_name_their_rule() {
    for (option, rule) in [
        ("size=8", "odd number from 3 to 25"),
        ("size=27", "odd number from 3 to 25"),
        ("size=1", "odd number from 3 to 25"),
        ("walls=-1", "from 0 to 255"),
        ("max-moves=0", "from 1 to"),
    ] {
        let error = Quoridor::new(&Options::parse([option]).unwrap())
            .unwrap_err()
            .to_string();
        assert!(error.contains(option) && error.contains(rule), "{error}");
    }
}

#[test]
fn illegal_moves_name_their_rule() {
    let game = after("size=5", "c4 c2 c3 a3h c4v d3h");
    for (text, rule) in [
        ("", "such as e8"),
        ("é1", "such as e8"),
        ("c+1", "such as e8"),
        ("f1", "from a1 to e5"),
        ("a999", "off the board"),
        ("c3", "must leave"),
        ("c2", "other pawn"),
        (
            "d3",
            "a wall is in the way; black can go from c3 to c1, b3, c4",
        ),
        ("b2", "turns aside only"),
        ("a5", "one cell"),
        ("a1h", "from a2 to d5"),
        ("e3v", "from a2 to d5"),
        ("a3h", "already"),
        ("a3v", "cross a3h"),
        ("c5v", "overlap c4v"),
    ] {
        let error = game.parse_move(text).unwrap_err();
        assert!(error.rule.contains(rule), "{error}");
    }
    let error = start("walls=0").parse_move("a2h").unwrap_err();
    assert_eq!(error.rule, "black has no walls left");
}

#[test]
fn the_terminal_board_shows_walls_where_their_names_say() {
    let expected = "\
seat 1 (black): to row 1, walls left: 0
     a   b   c
   +   +   +   +
 3   .   B # .
   +   +   #   +
 2   .   . # .
   +   +=======+
 1   .   W   .
   +   +   +   +
seat 2 (white): to row 3, walls left: 0
";
    assert_eq!(after("size=3 walls=1", "b3v b2h").draw(None), expected);
}
