//! Two-colour Oware against independent cases and the course's examples.

use games::oware::{Oware, View};
use games::{Game, Options, Phase, Rng};
use serde_json::{Value, json};

use crate::playing::{mean_steps, perft};

fn start() -> Oware {
    Oware::new(&Options::default()).unwrap()
}

/// Seat 1 is to move. Each pit is its number, then its red, black and special seeds.
fn at(pits: &[(usize, [u8; 3])]) -> Oware {
    let mut view: View = bytemuck::Zeroable::zeroed();
    for &(number, seeds) in pits {
        let pit = number - 1;
        [view.red[pit], view.black[pit], view.special[pit]] = seeds;
    }
    Oware::from_view(&view, 0, &[], &mut Rng::from_number(0))
}

pub fn pits(game: &Oware) -> [[u8; 3]; 12] {
    std::array::from_fn(|pit| [game.red()[pit], game.black()[pit], game.special()[pit]])
}

#[test]
fn every_case_reaches_its_position() {
    let cases = include_str!("../data/oware-positions.jsonl");
    assert_eq!(cases.lines().count(), 132);
    for line in cases.lines() {
        let mut case: Value = serde_json::from_str(line).unwrap();
        let mut game = start();
        for text in case["moves"].as_array().unwrap() {
            game.play(game.parse_move(text.as_str().unwrap()).unwrap());
        }
        for text in case["refused"].as_array().unwrap() {
            let error = game.parse_move(text.as_str().unwrap()).unwrap_err();
            let over = game.phase() == Phase::Over;
            assert!(over || error.rule.contains("leave the opponent"), "{error}");
        }
        let reached = json!({
            "pits": pits(&game),
            "scores": [game.points(0), game.points(1)],
            "to_move": game.outcome().is_none().then(|| game.mover() + 1),
            "legal": game.moves().iter().map(ToString::to_string).collect::<Vec<_>>(),
            "end": game.outcome().map(|o| o.ending.name().replace("normal", "majority")),
        });
        let fields = case.as_object_mut().unwrap();
        fields.retain(|key, _| reached.get(key).is_some());
        assert_eq!(reached, case, "{line}");
    }
}

#[test]
fn both_colours_stay_live_until_one_misses() {
    let mut game = at(&[
        (1, [9, 9, 0]),
        (6, [4, 0, 1]),
        (7, [3, 2, 0]),
        (8, [2, 0, 0]),
        (9, [1, 2, 0]),
        (10, [1, 2, 0]),
        (11, [2, 2, 0]),
    ]);
    game.play(game.parse_move("6R5").unwrap());
    assert_eq!(game.points(0), 5 + 4 + 4 + 3);
    assert_eq!(game.pits()[7..], [0; 5]);
    assert_eq!(pits(&game)[6], [4, 2, 0]);
}

#[test]
fn a_colour_that_misses_stays_in_its_pit_and_is_no_longer_live() {
    let mut game = at(&[
        (1, [9, 9, 0]),
        (6, [1, 0, 1]),
        (7, [1, 2, 0]),
        (8, [2, 4, 0]),
    ]);
    game.play(game.parse_move("6R2").unwrap());
    assert_eq!(game.points(0), 3 + 2);
    assert_eq!(pits(&game)[6..8], [[0, 2, 0], [0, 4, 0]]);
}

#[test]
fn perft_gives_the_published_counts() {
    assert_eq!(perft(&start(), 5), [6, 36, 864, 24_900, 565_396]);
}

#[test]
fn random_games_last_about_157_moves() {
    let moves = mean_steps(&start(), 5000);
    assert!((moves - 157.0).abs() < 6.0, "{moves}");
}

#[test]
fn illegal_moves_name_their_rule() {
    let game = at(&[(1, [1, 0, 0]), (5, [0, 0, 1]), (6, [2, 1, 1])]);
    assert_eq!(game.parse_move(" 6 b 4 ").unwrap().to_string(), "6B4");
    for (game, text, rule) in [
        (&game, "1R", "leave the opponent a seed"),
        (&game, "1B", "no black seed"),
        (&game, "1R1", "only when it sows a special seed"),
        (&game, "2R", "the pit is empty"),
        (&game, "5B1", "sown as R1"),
        (&game, "6R", "from 1 to 4"),
        (&game, "6R0", "from 1 to 4"),
        (&game, "6R999", "from 1 to 4"),
        (&game, "6S", "both special seeds are placed"),
        (&game, "7R", "its pits are 1 to 6"),
        (&game, "6", "such as 4S"),
        (&start(), "3R", "first two moves"),
    ] {
        let error = game.parse_move(text).unwrap_err();
        assert!(error.rule.contains(rule), "{error}");
    }
}
