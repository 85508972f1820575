//! What every layer of the arena shares: deals, the plan and the record of a game, endings and limits.
//!
//! Nothing here reads or writes a file, but for the library of a game that is a plugin.
#![allow(missing_docs)]

pub mod deal;
pub mod elf;
pub mod end;
pub mod files;
pub mod format;
mod game_list;
pub mod game_plugin;
pub mod limits;
pub mod perft;
pub mod plan;
pub mod prefetch;
pub mod record;
pub mod retrace;
pub mod rules;
pub mod text;
pub mod warning;

pub use game_list::{UnknownGame, load_plugin};
