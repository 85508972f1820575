//! What can go wrong, by the Python exception that it becomes.

use arena_encoding::IllegalAction;
use arena_game_loader::UnknownGame;
use games::{MoveError, OptionError, PositionError};

/// A failed call.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An argument is wrong: `ValueError`.
    #[error("{0}")]
    Value(String),
    /// A bot did not load, or made a fault: `arena.BotError`.
    #[error("{0}")]
    Bot(String),
    /// The call cannot be made now, or the machine failed it: `RuntimeError`.
    #[error("{0}")]
    Runtime(String),
    /// The caller asked to stop.
    #[error("interrupted")]
    Interrupted,
}

/// The result of a call.
pub type Result<T> = std::result::Result<T, Error>;

/// Runs what plays a game of the user's own, whose bug is then an error.
pub(crate) fn in_game<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    arena_game_loader::catch_failure(work).map_err(Error::Runtime)?
}

impl Error {
    pub(crate) fn value(message: impl ToString) -> Self {
        Self::Value(message.to_string())
    }
}

/// The engine and the readers refuse what they are given with these.
impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        Self::Value(format!("{error:#}"))
    }
}

macro_rules! value_errors {
    ($($error:ty),*) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                Self::value(error)
            }
        }
    )*};
}
value_errors!(
    IllegalAction,
    MoveError,
    OptionError,
    PositionError,
    UnknownGame
);
