//! Each game as arrays for a network: an observation, and a fixed set of actions.
//!
//! An encoding is made from a seat's view alone, so it cannot show a hidden hand. It is from that
//! seat's side of the board, so one network can play every seat. `docs/encodings.md` gives the
//! layouts.
//!
//! ```
//! use arena_encoding::{Encoder, Step, Turn};
//! use game_api::position::Typed;
//! use games::{Game, Options, oware_abapa::OwareAbapa};
//!
//! let game = OwareAbapa::new(&Options::default())?;
//! let encoder = Encoder::new(&Typed(game.clone()));
//! let (view, moves) = (game.view(), game.moves());
//! let turn = Turn::new::<OwareAbapa>(0, &view, &moves);
//!
//! let mut mask = vec![0; encoder.action_count()];
//! encoder.mask(&turn, &mut mask);
//! assert_eq!(mask, [1; 6]);
//! assert_eq!(encoder.act(&turn, 3), Ok(Step::Move(3)));
//! # Ok::<(), games::OptionError>(())
//! ```

#![forbid(unsafe_code)]

mod backgammon;
mod discs;
mod dominoes;
mod encoder;
mod encoding;
mod general;
mod kalah;
mod long_view;
mod quoridor;
mod sowing;
mod ur;

pub use encoder::{Encoder, IllegalAction};
pub use encoding::{MAX_ACTIONS, Step, Turn};
