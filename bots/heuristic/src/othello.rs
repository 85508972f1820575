//! Othello: takes corners and edges, shuns the squares next to them, and then turns over most.

use bot_api::games::othello::Othello;
use bot_api::{Decline, Player, Setup, Turn};

#[derive(Clone)]
pub struct CornerTaker;

/// What each square of the top left quarter is worth. The other quarters mirror it.
const SQUARES: [[i32; 4]; 4] = [
    [9, -3, 3, 2],
    [-3, -6, -1, -1],
    [3, -1, 1, 0],
    [2, -1, 0, 0],
];

impl Player<Othello> for CornerTaker {
    fn load(_: &mut Setup<Othello>) -> Result<Self, Decline> {
        Ok(CornerTaker)
    }

    fn choose(&mut self, turn: &mut Turn<Othello>) -> usize {
        let game = turn.game();
        let from_edge = |line: u8| usize::from(line.min(7 - line));
        turn.best_by(|candidate| {
            let square = SQUARES[from_edge(candidate.row)][from_edge(candidate.column)];
            (square, game.flips(candidate).count_ones())
        })
    }
}
