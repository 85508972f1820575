//! Seats: where the referee sends batches of requests, and gets an index back for each decision.
//!
//! A seat knows no rules. Whether in a child process or in this one, a [`host::Host`] hands each
//! request to a [`Driver`], which speaks one kind of bot's language.

mod brief;
mod child;
mod driver;
#[cfg(any(test, fuzzing))]
mod fuzz;
mod host;
mod launch;
mod local;
mod log;
mod os;
mod plugin;
mod program;
mod reply;
mod sandbox;
mod serve;
mod watch;
pub mod wire;

use std::time::Duration;

pub use brief::Brief;
pub use driver::{Decision, Driver};
#[cfg(any(test, fuzzing))]
pub use fuzz::{fuzz_child, fuzz_json};
pub use launch::{Chair, Isolation, LaunchError, Launcher};
pub use log::Log;
pub use os::missing_guards;
pub use os::take_standard_output;
pub use program::SEATED_VARIABLE;
pub use serve::{SEAT_ARGUMENT, serve};

use crate::end::FaultKind;

/// The most games that a seat plays at once.
pub const MOST_LIVE_GAMES: usize = 4096;

/// What a bot did wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
}

impl Fault {
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
        }
    }
}

/// Why a batch got no answers. The seat is of no further use.
#[derive(Debug)]
pub enum SeatError {
    /// The bot failed, probably in this request. A child can name any number here.
    Fault { request: usize, fault: Fault },
    /// The run is stopping.
    Stopped,
}

/// A page of requests, with the time that they may take.
pub struct Batch<'a> {
    pub page: &'a wire::Page,
    /// The CPU time allowed for any one request.
    pub allowance: Duration,
    /// What is left on the game's clock, when there is one. The page then holds one request.
    pub time_left: Option<Duration>,
}

/// One bot in one seat.
pub trait Seat {
    /// Fills `answers` with a word for each request, and gives the CPU time that they took.
    fn answer(&mut self, batch: &Batch, answers: &mut [u32]) -> Result<Duration, SeatError>;

    /// How many games the bot can play at once.
    fn most_games(&self) -> usize;

    /// The bytes that the bot has taken since it loaded, where that can be measured.
    fn memory_growth(&mut self) -> u64 {
        0
    }

    /// Adds what the bot last printed to a fault that the referee found.
    fn explain(&mut self, fault: Fault) -> Fault {
        fault
    }
}
