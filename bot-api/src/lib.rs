//! What a bot for the arena depends on: implement [`Player`], and [`export!`] it from a `cdylib`.
//!
//! ```
//! use bot_api::games::ur::{Ur, is_rosette};
//! use bot_api::{Decline, Player, Setup, Turn};
//!
//! #[derive(Clone)]
//! struct Rosettes;
//!
//! impl Player<Ur> for Rosettes {
//!     fn load(_: &mut Setup<Ur>) -> Result<Self, Decline> {
//!         Ok(Rosettes)
//!     }
//!
//!     fn choose(&mut self, turn: &mut Turn<Ur>) -> usize {
//!         turn.best_by(|m| (is_rosette(m.to), m.to))
//!     }
//! }
//!
//! bot_api::export!(Ur => Rosettes);
//! ```

pub mod abi;
mod clock;
mod event;
#[doc(hidden)]
pub mod export;
mod player;
mod setup;
mod turn;

pub use clock::Stopwatch;
pub use event::{Event, GameOver};
pub use games;
pub use games::{Game, Random, Rng};
pub use player::Player;
pub use setup::{Decline, Setup};
pub use turn::Turn;
