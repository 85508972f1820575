//! What the referee sends a seat, and what it gets back.

use std::time::Duration;

use arena_core::end::Fault;

use crate::wire;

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
    fn max_games(&self) -> usize;

    /// The bytes that the bot has taken since it loaded, where that can be measured.
    fn memory_growth(&mut self) -> u64 {
        0
    }

    /// Adds what the bot last printed to a fault that the referee found.
    fn explain(&mut self, fault: Fault) -> Fault {
        fault
    }
}
