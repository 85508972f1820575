//! A game that is loaded from a library. That is the organiser's trusted code, and runs with the
//! arena's own rights.

mod game;
mod library;

pub use game::PluginGame;
pub use library::{Library, is_game_library};
