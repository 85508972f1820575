//! What a tree search may be told about one game.

use games::{Game, Random, Rng};

/// Knowledge of a game that makes [`Mcts`](super::Mcts) stronger. Each method has a default that
/// knows nothing.
pub trait Guide<G: Game> {
    /// Writes the legal moves that deserve a place in the tree, as [`Game::write_moves`] does.
    /// If there is a legal move, it must write at least one.
    fn write_candidates(&self, game: &G, out: &mut [G::Move]) -> usize {
        game.write_distinct_moves(out)
    }

    /// Whether a position's candidates are listed only once, in a game that shares its history. That
    /// saves time where listing them is slow. It also breaks ties between them in another order.
    fn lists_candidates_once(&self) -> bool {
        true
    }

    /// The index of the move to play beyond the tree, among one or more legal moves.
    fn playout_move(&self, game: &G, moves: &[G::Move], rng: &mut Rng) -> usize {
        let _ = game;
        rng.below(moves.len())
    }

    /// Asked before each turn of a playout, `turns` turns past the tree. To stop there, it writes
    /// each seat's expected score, from 0 to 1, and returns true.
    fn estimate(&self, game: &G, turns: u32, scores: &mut [f64]) -> bool {
        let _ = (game, turns, scores);
        false
    }
}

/// Searches every move, and plays at random to the end of the game.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unguided;

impl<G: Game> Guide<G> for Unguided {}
