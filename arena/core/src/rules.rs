//! What decides a game apart from its bots, and the steps that it takes.

use games::{Chance, Game};

use crate::deal::Deals;

/// One thing that happens in a game.
#[derive(Debug)]
pub enum Step<G: Game> {
    Chance { seat: usize, chance: Chance },
    Move { seat: usize, played: G::Move },
    Pass { seat: usize },
}

/// What decides a game, apart from the bots.
#[derive(Clone)]
pub struct Rules<G> {
    /// The game at its start.
    pub start: G,
    pub deals: Deals,
    pub opening_moves: u32,
}
