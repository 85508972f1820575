//! Turns what names a game into that game: a built-in one, a library, or a Python file.
//!
//! ```
//! use arena_game_loader::AnyGame;
//!
//! let start = AnyGame::load("kalah")?.start(&Default::default())?;
//! assert_eq!(start.moves().len(), 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod any_game;
mod clock;
mod conformance;
mod failure;
mod file;
mod perft;
mod plugin;
mod python;
mod trust;
mod types;

pub use any_game::{AnyGame, UnknownGame, is_path};
pub use clock::thread_cpu_time;
pub use conformance::{Conformance, check};
pub use failure::{catch_failure, fail};
pub use file::{GameFile, LoadError, is_python};
pub use perft::count_sequences;
pub use plugin::{PluginGame, is_game_library};
pub use python::{Arrays, PythonGame, SearchJob};
pub use types::Types;

#[doc(hidden)]
pub use {game_api::position::Typed, games::each_game};

/// Evaluates an expression with `$typed` as the game behind a position, a reference to some
/// [`Playable`](game_api::position::Playable).
///
/// The expression is compiled for every game, so this is for the few loops where nanoseconds count.
#[macro_export]
macro_rules! specialise {
    ($position:expr, $typed:ident => $body:expr) => {
        'found: {
            let position = $position;
            $crate::each_game!(G => if let Some($typed) = position.downcast::<$crate::Typed<G>>() {
                let result = $body;
                break 'found result;
            });
            if let Some($typed) = position.downcast::<$crate::PythonGame>() {
                let result = $body;
                break 'found result;
            }
            let $typed = position.downcast::<$crate::PluginGame>();
            let $typed = $typed.expect("every game is built in, in Python, or a library");
            $body
        }
    };
}
