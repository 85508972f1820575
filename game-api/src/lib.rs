//! What a game plugin depends on: implement [`games::Game`], and [`export!`] it from a `cdylib`.
//! `arena new-game` writes such a crate.
//!
//! ```
//! use games::{Game, Options, kalah::Kalah};
//!
//! game_api::export!(Kalah);
//!
//! # fn main() -> Result<(), games::OptionError> {
//! let checks = game_api::check(&Kalah::new(&Options::default())?, 5);
//! assert!(checks.iter().all(|check| check.problem.is_none()));
//! # Ok(()) }
//! ```

pub mod abi;
mod conformance;
#[cfg(feature = "plugin")]
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod position;
pub mod question;

#[doc(hidden)]
pub use conformance::check_position;
pub use conformance::{Check, check};

/// What unwinds through the arena when a game that it has loaded goes wrong: the whole message.
#[doc(hidden)]
#[derive(Debug)]
pub struct GameFailure(pub String);

/// Makes a `cdylib` a game plugin. Use it once, naming a type that implements [`games::Game`].
#[cfg(feature = "plugin")]
#[macro_export]
macro_rules! export {
    ($game:ty) => {
        #[doc(hidden)]
        #[unsafe(no_mangle)]
        pub extern "C" fn arena_game_table() -> *const $crate::abi::Table {
            const { &$crate::export::table::<$game>() }
        }
    };
}

/// Does nothing, as the feature `plugin` is off.
#[cfg(not(feature = "plugin"))]
#[macro_export]
macro_rules! export {
    ($game:ty) => {};
}

/// The message that a panic carries.
fn panic_message(payload: &(dyn std::any::Any + Send)) -> &str {
    let failure = payload.downcast_ref().map(|GameFailure(message)| message);
    let text = failure.or(payload.downcast_ref()).map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied())
        .unwrap_or("no message")
}
