//! Connect Four: a playout wins when it can, blocks when it must, and is otherwise random.

use bot_api::games::connect_four::{ConnectFour, Move};
use bot_api::{Random, Rng};
use search::mcts::Guide;

use super::Tuned;

#[derive(Clone, Default)]
pub struct Threats;

impl Tuned for Threats {
    const EXPLORATION: f64 = 0.7;
    const ODDS_POWER: f64 = 1.9;
}

impl Guide<ConnectFour> for Threats {
    /// A bitboard lists them at once.
    fn lists_candidates_once(&self) -> bool {
        false
    }

    fn playout_move(&self, game: &ConnectFour, moves: &[Move], rng: &mut Rng) -> usize {
        let completes_line = |seat| {
            let cells = game.winning_cells(seat) & game.landings();
            let column = cells.trailing_zeros() / 8;
            moves
                .iter()
                .position(|legal| u32::from(legal.column) == column)
        };
        let urgent = completes_line(game.mover()).or_else(|| completes_line(1 - game.mover()));
        urgent.unwrap_or_else(|| rng.below(moves.len()))
    }
}
