//! A bug in a game of the user's own. The rules have no way to fail, so it unwinds like a panic.

use std::panic::{self, AssertUnwindSafe};

use arena_core::text::printable_lines;
use game_api::GameFailure;

/// Unwinds in a game's name, without the standard report, which would point at the arena.
#[cold]
pub fn fail(game: &str, deed: &str) -> ! {
    let message = format!("the game `{game}` {}", printable_lines(deed));
    panic::resume_unwind(Box::new(GameFailure(message)))
}

/// Runs code that plays games, and gives the message of a game's bug. Any other panic goes on.
pub fn catch_failure<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        match payload.downcast::<GameFailure>() {
            Ok(failure) => failure.0,
            Err(other) => panic::resume_unwind(other),
        }
    })
}
