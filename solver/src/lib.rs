//! Exact values. A [`Prover`] solves Connect Four, and the endgames of Othello, Kalah and the
//! Owares, by search. Ur is solved once, into a table on disk:
//!
//! ```no_run
//! use games::{Game, Options, ur::Ur};
//!
//! let game = Ur::new(&Options::default())?;
//! let table = solver::UrTable::open(&solver::data_folder()?, game.pieces())?;
//! println!("seat 1 wins {:.4} of perfect games", table.win_chance(&game, 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod connect_four;
mod endgame;
mod error;
mod format;
mod layout;
mod prover;
#[cfg(feature = "solve")]
mod solve;
mod table;
mod threats;

use std::env;
use std::path::PathBuf;

#[doc(hidden)]
pub use connect_four::compute_book;
pub use error::TableError;
pub use prover::{Goal, Provable, Prover};
pub use search::{Budget, Meter};
#[cfg(feature = "solve")]
pub use solve::solve_ur;
pub use table::UrTable;
pub use threats::Threats;

/// Where solved tables are kept: `$ARENA_DATA`, else `$XDG_DATA_HOME/arena`, else
/// `~/.local/share/arena`. The path is absolute, and the folder may not exist yet.
pub fn data_folder() -> Result<PathBuf, TableError> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let shared = variable("XDG_DATA_HOME").map(PathBuf::from);
    let shared = shared.or_else(|| Some(env::home_dir()?.join(".local/share")));
    let folder = variable("ARENA_DATA").map(PathBuf::from);
    let folder = folder.or_else(|| Some(shared?.join("arena")));
    let folder = folder.ok_or(TableError::NoFolder)?;
    std::path::absolute(&folder).map_err(TableError::io(&folder))
}
