//! The rules of the arena's games: the [`Game`] trait, and one module a game.
//!
//! ```
//! use games::{Game, Options, Phase, Random, Rng, ur::Ur};
//!
//! let mut rng = Rng::from_number(1);
//! let mut game = Ur::new(&Options::default())?;
//! loop {
//!     match game.phase() {
//!         Phase::Chance(_) => game.resolve(game.sample_chance(&mut rng)),
//!         Phase::Move(_) => match rng.pick(&game.moves()) {
//!             Some(&chosen) => game.play(chosen),
//!             None => game.pass(),
//!         },
//!         Phase::Over => break,
//!     }
//! }
//! assert_eq!(game.points(0).max(game.points(1)), 7);
//! # Ok::<(), games::OptionError>(())
//! ```

#![forbid(unsafe_code)]

mod discs;
mod error;
mod game;
mod info;
mod list;
mod move_list;
mod options;
mod outcome;
mod picture;
mod random;
mod sowing;

pub mod backgammon;
pub mod connect_four;
pub mod dominoes;
pub mod kalah;
pub mod othello;
pub mod oware;
pub mod oware_abapa;
pub mod quoridor;
pub mod ur;

pub use error::{MoveError, PositionError};
pub use game::{Chance, Game, MAX_SEATS, Phase, Plain};
pub use info::GameInfo;
pub use list::names;
pub use move_list::MoveList;
pub use options::{OptionError, OptionSpec, Options};
pub use outcome::{Ending, Outcome};
pub use picture::{Paint, Picture, Spot};
pub use random::{Random, Rng};
