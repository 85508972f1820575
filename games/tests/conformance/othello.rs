//! Othello against OpenSpiel's figures.

use games::othello::Othello;
use games::{Game, Phase};

use crate::playing::{assert_refused, mean_score, mean_steps, perft, start};

#[test]
fn perft_gives_the_published_counts() {
    let counts = [4, 12, 56, 244, 1_396, 8_200, 55_092, 390_216];
    assert_eq!(perft(&start::<Othello>(""), 8), counts);
}

#[test]
fn random_games_last_60_turns_and_favour_the_second_seat() {
    let game: Othello = start("");
    let (turns, score) = (mean_steps(&game, 1000), mean_score(&game, 4000));
    assert!(
        (turns - 60.4).abs() < 0.2 && (score - 0.475).abs() < 0.02,
        "{turns} {score}"
    );
}

#[test]
fn a_seat_with_no_move_passes_and_the_game_ends_when_neither_has_one() {
    let position = "xo....../......../......../...xx.../...xx.../......../......../......../o";
    let mut game = start::<Othello>("").with_position(position).unwrap();
    assert_eq!((game.phase(), game.moves()), (Phase::Move(1), vec![]));
    game.pass();
    game.play(game.parse_move("c1").unwrap());
    assert_eq!(
        (game.outcome().unwrap().winner(), game.points(0)),
        (Some(0), 7)
    );
}

#[test]
fn the_usual_one_line_notation_is_read() {
    let game: Othello = start("");
    let line = format!("{0}OX------XO{0} X", "-".repeat(27));
    assert_eq!(game.with_position(&line), Ok(game));
}

#[test]
fn illegal_moves_and_positions_name_their_rule() {
    let game: Othello = start("");
    let moves = [("d4", "is taken"), ("a1", "turn over"), ("i1", "a1 to h8")];
    assert_refused(|text| game.parse_move(text), &moves);
    let (bare, unfinished) = (".".repeat(64) + "x", "x".repeat(64));
    let positions = [
        (&*bare, "middle squares"),
        (&*unfinished, "`x` or `o` to move"),
    ];
    assert_refused(|text| game.with_position(text), &positions);
}
