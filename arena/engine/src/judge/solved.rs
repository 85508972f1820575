//! Games whose every position has its value in a table. Ur is the only one.

use anyhow::Result;
use game_api::position::Position;
use games::ur::Ur;
use solver::{TableError, UrTable};

/// The exact values of a game of two seats.
pub trait Solution: Send + Sync {
    /// A seat's chance to win under perfect play, in any phase.
    fn win_chance(&self, game: &Position, seat: usize) -> f64;
}

impl Solution for UrTable {
    fn win_chance(&self, game: &Position, seat: usize) -> f64 {
        UrTable::win_chance(self, game.typed().expect("the table is of Ur"), seat)
    }
}

pub enum Lookup {
    Found(Box<dyn Solution>),
    /// `remedy` is the command that solves the game, if any does.
    Missing {
        remedy: Option<String>,
    },
}

/// The solution of games that start like this one. A table that is damaged is an error.
pub fn look_up(start: &Position) -> Result<Lookup> {
    let Some(ur) = start.typed::<Ur>() else {
        return Ok(Lookup::Missing { remedy: None });
    };
    match solver::data_folder().and_then(|folder| UrTable::open(&folder, ur.pieces())) {
        Ok(table) => Ok(Lookup::Found(Box::new(table))),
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
