//! Learns any game by playing itself, and plays it with what it has learned.
//!
//! A tree search is guided by a network, and the network is taught what the search finds. The
//! crate knows a game only as a [`Position`](game_api::position::Position), so it is compiled once.
//! `docs/learner.md` has the design and the file's format.

#![forbid(unsafe_code)]

mod clock;
mod error;
mod features;
mod file;
mod model;
mod optimiser;
mod player;
mod self_play;
mod sight;
mod strength;
mod survey;
mod symmetry;
mod table;
mod training;
mod tree;

pub use error::Error;
pub use file::{Checkpoint, FILE_NAME, History, LearnedGame, Progress, Score};
pub use player::LearnedBot;
pub use strength::OPPONENTS;
pub use training::{Event, Length, Plan, train};
