//! Seats: where the referee sends batches of requests, and gets an index back for each decision.
//!
//! A seat knows no rules. The folders follow the line of trust:
//!
//! - `referee_side` starts a bot's process, and holds it to its limits. It trusts nothing that it reads.
//! - `bot_side` runs in that process, and hands each request to a [`Driver`] for the kind of bot.
//! - `wire` is the memory and the messages between the two.
//! - `sandbox` is what the bot's process may do.
#![allow(missing_docs)]

mod bot_side;
pub mod fuzz;
pub mod qtp;
mod referee_side;
mod sandbox;
pub mod wire;

pub use bot_side::driver::{Decision, Driver};
pub use bot_side::program::SEATED_VARIABLE;
pub use bot_side::start::serve;
pub use referee_side::advisor::{Advisor, AskError, Question};
pub use referee_side::build::{BuildLimits, BuildReport, ConfinedBuilder};
pub use referee_side::check_game::check_game;
pub use referee_side::debugger::Debugger;
pub use referee_side::launch::{Hosting, Isolation, LaunchError, Launcher, LoadedBot, SeatHome};
pub use referee_side::log::Log;
pub use referee_side::seat::{Batch, Seat, SeatError};
pub use sandbox::sandbox_is_whole;
pub use wire::MAX_LIVE_GAMES;
pub use wire::config::{SEAT_ARGUMENT, SeatConfig};
