//! What knows a position's worth, and which games have such a thing.

use std::any::Any;

use anyhow::{Result, bail};
use games::{Game, ur::Ur};
use solver::UrTable;

/// Values the positions of a game of two seats.
pub trait Evaluator<G: Game>: Send + Sync {
    /// A seat's chance to win, in any phase.
    ///
    /// Before a roll it must be the mean of the values after it, or luck would be biased. With a
    /// seat to move it must be the value after that seat's best move.
    fn win_chance(&self, game: &G, seat: usize) -> f64;
}

impl Evaluator<Ur> for UrTable {
    fn win_chance(&self, game: &Ur, seat: usize) -> f64 {
        UrTable::win_chance(self, game, seat)
    }
}

/// The evaluator for games that start like this one. An error says how to get one, if there is a way.
pub fn evaluator<G: Game>(start: &G) -> Result<Box<dyn Evaluator<G>>> {
    let Some(ur) = (start as &dyn Any).downcast_ref::<Ur>() else {
        bail!(
            "luck and mistakes are known only for ur, not for {}",
            G::NAME
        );
    };
    let table = UrTable::open(&solver::data_folder()?, ur.pieces())?;
    let found: Box<dyn Any> = Box::new(Box::new(table) as Box<dyn Evaluator<Ur>>);
    Ok(*found.downcast().expect("the game is Ur"))
}
