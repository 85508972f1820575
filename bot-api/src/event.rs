//! What a player that [follows its game](crate::Player::FOLLOWS_GAME) is told.

use games::{Chance, Game};

/// One thing that happened in a game. Seats count from 0.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event<G: Game> {
    /// A seat moved, by choice or because it had one legal move.
    Move {
        /// The seat that moved.
        seat: usize,
        /// Its move.
        played: G::Move,
    },
    /// A seat had no legal move.
    Pass {
        /// The seat that passed.
        seat: usize,
    },
    /// A seat rolled or drew.
    Chance {
        /// The seat that the roll or draw was for.
        seat: usize,
        /// What came, or `None` if this player may not know.
        result: Option<Chance>,
    },
}

/// How a game ended.
#[derive(Clone, Copy, Debug)]
pub struct GameOver<'a> {
    scores: &'a [f64],
    points: &'a [i32],
    ending: &'a str,
}

impl<'a> GameOver<'a> {
    /// A result, for a bot's own tests and trainers.
    pub fn new(scores: &'a [f64], points: &'a [i32], ending: &'a str) -> Self {
        Self {
            scores,
            points,
            ending,
        }
    }

    /// Each seat's share of the win. They add up to 1.
    pub fn scores(&self) -> &'a [f64] {
        self.scores
    }

    /// The game's own count, by seat.
    pub fn points(&self) -> &'a [i32] {
        self.points
    }

    /// The rule that ended the game, as [`Ending::name`](games::Ending::name) gives it.
    pub fn ending(&self) -> &'a str {
        self.ending
    }
}
