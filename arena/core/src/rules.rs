//! What decides a game apart from its bots, and the steps that it takes.

use game_api::position::{Move, Position};
use games::Chance;

use crate::deal::Deals;
use crate::openings::{self, Openings};

/// One thing that happens in a game.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Chance { seat: usize, chance: Chance },
    Move { seat: usize, played: Move },
    Pass { seat: usize },
}

impl Step {
    /// Takes this step in the game that it is of.
    pub fn take(self, game: &mut Position) {
        match self {
            Self::Chance { chance, .. } => game.resolve(chance),
            Self::Move { played, .. } => game.play(played),
            Self::Pass { .. } => game.pass(),
        }
    }
}

/// What decides a game, apart from the bots.
#[derive(Clone)]
pub struct Rules {
    /// The game at its start.
    pub start: Position,
    pub deals: Deals,
    pub opening_moves: u32,
    pub openings: Openings,
}

impl Rules {
    /// The rules of a new run with this seed, and nothing else said.
    pub fn usual(start: Position, seed: &str) -> Self {
        Self {
            deals: Deals::new(seed),
            opening_moves: openings::usual_length(&start),
            openings: Openings::usual(&start),
            start,
        }
    }

    /// Rules by which the bots make every move.
    pub fn without_opening(start: Position, seed: &str) -> Self {
        Self {
            start,
            deals: Deals::new(seed),
            opening_moves: 0,
            openings: Openings::Any,
        }
    }
}
