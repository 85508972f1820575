//! Plays tournaments between bots.
//!
//! A [`Tournament`] says who plays what. Playing it reports each [`Event`], heeds a [`Cancel`], and
//! ends in a [`Conclusion`]. These items are frozen at each release. The hidden modules serve the
//! arena's other crates, and may change.
//!
//! ```no_run
//! use arena_engine::{Cancel, Event, Tournament};
//!
//! let tournament = Tournament::new("ur", ["bots/simple.so", "builtin:random"]).games(10_000);
//! let conclusion = tournament.play(&Cancel::new(), |event| {
//!     if let Event::Progress { played, planned, .. } = event {
//!         println!("{played} of {planned}");
//!     }
//! })?;
//! println!("{}", conclusion.to_json()["standings"][0]["bot"]);
//! # Ok::<(), anyhow::Error>(())
//! ```
#![allow(missing_docs)]

mod builder;
mod cancel;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod compare;
mod event;
#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod judge;
mod openings_file;
mod pool;
#[doc(hidden)]
pub mod referee;
#[doc(hidden)]
pub mod request;
#[doc(hidden)]
pub mod saved_game;
#[doc(hidden)]
pub mod single;
#[doc(hidden)]
pub mod tournament;
#[doc(hidden)]
pub mod tune;

pub use builder::Tournament;
pub use cancel::Cancel;
pub use event::Event;
pub use tournament::Conclusion;
