//! A game that is loaded from a library, and plays through the same referee as the built-in ones.
//!
//! [`Game`]'s constants and some of its functions belong to a type, not to a value, so
//! [`PluginGame`] stands for the one library that this process has loaded. The library is the
//! organiser's trusted code, and runs with the arena's own rights.

mod conformance;
mod game;
mod library;
mod values;

use std::any::TypeId;
use std::path::Path;

use games::Game;

pub use conformance::{Conformance, check};
pub use game::PluginGame;
pub use library::{
    GameFile, Library, LoadError, first_panic, is_game_library, load, loaded, resume_panic,
};
pub use values::{Move, View};

/// Whether the text that names a game is the path of a library, and not a built-in game's name.
pub fn is_path(game: &str) -> bool {
    game.contains('/') || Path::new(game).extension().is_some()
}

/// The library behind `G`, unless it is a built-in game.
#[inline]
pub fn library_of<G: Game>() -> Option<&'static Library> {
    (TypeId::of::<G>() == TypeId::of::<PluginGame>()).then(loaded)?
}

/// What names `G` to `--game` and to `for_game!`: a built-in game's name, or a library's path.
pub fn argument<G: Game>() -> &'static str {
    library_of::<G>().map_or_else(|| G::info().name, |library| &library.file.path)
}

/// The build of the library behind `G`, unless it is a built-in game.
pub fn file_of<G: Game>() -> Option<GameFile> {
    library_of::<G>().map(|library| library.file.clone())
}
