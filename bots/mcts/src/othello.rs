//! Othello: a playout takes a corner when it can, and is otherwise random.

use bot_api::games::othello::{Move, Othello};
use bot_api::{Random, Rng};
use search::mcts::Guide;

use super::Tuned;

#[derive(Clone, Default)]
pub struct Corners;

impl Tuned for Corners {
    const EXPLORATION: f64 = 0.5;
    const ODDS_POWER: f64 = 1.5;
}

impl Guide<Othello> for Corners {
    /// A bitboard lists them at once.
    fn lists_candidates_once(&self) -> bool {
        false
    }

    fn playout_move(&self, _: &Othello, moves: &[Move], rng: &mut Rng) -> usize {
        let is_corner = |legal: &Move| matches!((legal.row, legal.column), (0 | 7, 0 | 7));
        let corner = moves.iter().position(is_corner);
        corner.unwrap_or_else(|| rng.below(moves.len()))
    }
}
