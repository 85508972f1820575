//! From the text that names a game to its type.

use std::path::Path;

use crate::end::{Fault, FaultKind};
use crate::game_plugin::{self, LoadError};
use crate::text::printable;

/// A text that names no game that can be played.
#[derive(Debug, thiserror::Error)]
pub enum UnknownGame {
    #[error("unknown game `{}`; {}", printable(.0), advice(.0))]
    Name(String),
    #[error(transparent)]
    Library(#[from] LoadError),
}

/// In a seat, a game that does not load keeps the bot from loading.
impl From<UnknownGame> for Fault {
    fn from(error: UnknownGame) -> Self {
        Self::new(FaultKind::Crash, error.to_string())
    }
}

fn advice(name: &str) -> String {
    if Path::new(name).with_extension("so").is_file() {
        return format!("did you mean {}.so?", printable(name));
    }
    let names = games::names().join(", ");
    format!("this arena plays {names}, or a game of your own by its .so file")
}

/// Makes [`PluginGame`](game_plugin::PluginGame) the game at this path, or says why it cannot.
#[doc(hidden)]
pub fn load_plugin(game: &str) -> Result<(), UnknownGame> {
    if !game_plugin::is_path(game) {
        return Err(UnknownGame::Name(game.to_owned()));
    }
    game_plugin::load(game)?;
    Ok(())
}

/// Evaluates an expression that gives a `Result`, with `G` as the type of a game. The game is named
/// by a built-in game's name, or by the path of a library, which is then loaded. Any other text
/// gives an [`UnknownGame`].
///
/// The expression must read the game's constants through `G::info()`.
#[macro_export]
macro_rules! for_game {
    ($name:expr, $G:ident => $body:expr) => {{
        let name: &str = $name;
        match ::games::with_game!(name, $G => $body) {
            Some(result) => result,
            None => match $crate::load_plugin(name) {
                Ok(()) => {
                    type $G = $crate::game_plugin::PluginGame;
                    $body
                }
                Err(error) => Err(error.into()),
            },
        }
    }};
}
