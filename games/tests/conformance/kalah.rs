//! Kalah against OpenSpiel's figures.

use games::Game;
use games::kalah::Kalah;

use crate::playing::{assert_refused, perft, start};

#[test]
fn perft_gives_the_published_counts() {
    let counts = [6, 35, 185, 942, 4_690, 23_233, 114_430, 563_055];
    assert_eq!(perft(&start::<Kalah>(""), 8), counts);
}

#[test]
fn a_last_seed_in_an_empty_pit_captures_only_if_it_faces_seeds() {
    for (before, after) in [
        ("1,0,5:0/4,6,8:0/1", "0,0,5:7/4,0,8:0/2"),
        ("1,0,5:0/4,0,14:0/1", "0,1,5:0/4,0,14:0/2"),
        // A whole lap ends in the pit that it emptied.
        ("7,1,1:0/5,5,5:0/1", "0,2,2:8/6,6,0:0/2"),
        // The capture empties a side, and each seat keeps what is on its own.
        ("1,0,5:4/0,6,0:8/1", "0,0,0:16/0,0,0:8/2"),
    ] {
        let mut game = start::<Kalah>("pits=3").with_position(before).unwrap();
        game.play(game.parse_move("1").unwrap());
        assert_eq!(game.position().unwrap(), after);
    }
}

#[test]
fn illegal_moves_and_positions_name_their_rule() {
    let rules: Kalah = start("pits=3");
    let game = rules.with_position("0,4,4:4 / 4,4,4:0 / 1").unwrap();
    let moves = [("1", "pit 1 is empty"), ("4", "1 to 3")];
    assert_refused(|text| game.parse_move(text), &moves);
    let positions = [
        ("4,4:4/4,4,4:0/1", "as in 4,4,4:0/4,4,4:0/1"),
        ("4,4,4:1/4,4,4:0/1", "it has 25 seeds, and the game has 24"),
    ];
    assert_refused(|text| rules.with_position(text), &positions);
}
