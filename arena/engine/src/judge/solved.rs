//! Games whose every position has a known value. Ur is the only one.

use std::any::Any;

use anyhow::Result;
use games::{Game, ur::Ur};
use solver::{TableError, UrTable};

/// The exact values of a game of two seats.
pub trait Solution<G>: Send + Sync {
    /// A seat's chance to win under perfect play, in any phase.
    fn win_chance(&self, game: &G, seat: usize) -> f64;
}

impl Solution<Ur> for UrTable {
    fn win_chance(&self, game: &Ur, seat: usize) -> f64 {
        UrTable::win_chance(self, game, seat)
    }
}

pub enum Lookup<G> {
    Found(Box<dyn Solution<G>>),
    /// `remedy` is the command that solves the game, if any does.
    Missing {
        remedy: Option<String>,
    },
}

/// The solution of games that start like this one. A table that is damaged is an error.
pub fn look_up<G: Game>(start: &G) -> Result<Lookup<G>> {
    let Some(ur) = (start as &dyn Any).downcast_ref::<Ur>() else {
        return Ok(Lookup::Missing { remedy: None });
    };
    match solver::data_folder().and_then(|folder| UrTable::open(&folder, ur.pieces())) {
        Ok(table) => {
            let found: Box<dyn Any> = Box::new(Lookup::<Ur>::Found(Box::new(table)));
            Ok(*found.downcast().expect("the game is Ur"))
        }
        Err(TableError::Missing { .. } | TableError::NoFolder) => {
            let remedy = Some(match ur.pieces() {
                7 => "arena solve ur".to_owned(),
                pieces => format!("arena solve ur --set pieces={pieces}"),
            });
            Ok(Lookup::Missing { remedy })
        }
        Err(error) => Err(error.into()),
    }
}
