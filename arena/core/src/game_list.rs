//! From a game's name to its type.

use crate::text::printable;

/// A name that no game has.
#[derive(Debug, thiserror::Error)]
#[error("unknown game `{}`; this arena plays {}", printable(.0), games::names().join(", "))]
pub struct UnknownGame(pub String);

/// Evaluates an expression that gives a `Result`, with `G` as the type of the game that has this
/// name. Any other name gives an [`UnknownGame`].
#[macro_export]
macro_rules! for_game {
    ($name:expr, $G:ident => $body:expr) => {{
        let name: &str = $name;
        ::games::with_game!(name, $G => $body)
            .unwrap_or_else(|| Err($crate::UnknownGame(name.to_owned()).into()))
    }};
}
