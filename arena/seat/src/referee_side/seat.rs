//! What the referee sends a seat, and what it gets back.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::time::Duration;

use arena_core::end::Fault;

use super::log::Log;
use crate::wire::{self, Abilities};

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
pub trait Seat: Send {
    /// Fills `answers` with a word for each request, and gives the CPU time that they took.
    fn answer(&mut self, batch: &Batch, answers: &mut [u32]) -> Result<Duration, SeatError>;

    /// What the bot can do, and what it wants to be told.
    fn abilities(&self) -> Abilities;

    /// Lets go of the worker once the bot is unloaded, and gives the bytes that the seat still holds.
    fn become_idle(&mut self) -> u64 {
        0
    }

    /// Forgets the last match, and sends what the bot prints from now on to this log. With a count
    /// of the bot's quick batches, the seat may be pinned to a core.
    fn become_busy(&mut self, _log: &Arc<Log>, _quick_batches: Option<Arc<AtomicU32>>) {}

    /// The bytes that the bot has taken since it loaded, where that can be measured.
    fn memory_growth(&mut self) -> u64 {
        0
    }

    /// Adds what the bot last printed to a fault that the referee found.
    fn explain(&mut self, fault: Fault) -> Fault {
        fault
    }
}
