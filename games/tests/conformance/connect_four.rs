//! Connect Four against OpenSpiel's figures.

use games::Game;
use games::connect_four::ConnectFour;

use crate::playing::{assert_refused, mean_score, mean_steps, perft, start};

#[test]
fn perft_gives_the_published_counts() {
    let counts = [7, 49, 343, 2_401, 16_807, 117_649, 823_536, 5_673_234];
    assert_eq!(perft(&start::<ConnectFour>(""), 8), counts);
}

#[test]
fn random_games_last_21_moves_and_favour_the_first_seat() {
    let game: ConnectFour = start("");
    let (moves, score) = (mean_steps(&game, 10_000), mean_score(&game, 10_000));
    assert!(
        (moves - 21.3).abs() < 0.3 && (score - 0.557).abs() < 0.015,
        "{moves} {score}"
    );
}

#[test]
fn a_full_board_is_a_draw() {
    let game: ConnectFour = start("columns=4 rows=4");
    let mut game = game.with_position("OOX. / xxoo / ooxx / xxox").unwrap();
    game.play(game.parse_move("4").unwrap());
    assert_eq!(game.outcome().unwrap().score(0), 0.5);
}

#[test]
fn illegal_moves_and_positions_name_their_rule() {
    let rules: ConnectFour = start("columns=4 rows=4");
    let game = rules.with_position("o.../x.../o.../x...").unwrap();
    let moves = [("1", "column 1 is full"), ("0", "1 to 4"), ("5", "1 to 4")];
    assert_refused(|text| game.parse_move(text), &moves);
    let positions = [
        ("..../....", "4 rows of 4 cells"),
        ("..../..../.x../o...", "column 2 has none under it"),
        ("..../..../..../o...", "`x` moves first"),
        ("..../..../oooo/xxxx", "after the game was won"),
        ("..../..../..../r...", "not 'r'"),
    ];
    assert_refused(|text| rules.with_position(text), &positions);
}
