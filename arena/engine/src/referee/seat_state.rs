//! What the referee keeps about one seat while it plays.

use std::time::Duration;

use arena_core::limits::ThinkTime;
use arena_seat::wire::{Abilities, Page};
use arena_seat::{Batch, MAX_LIVE_GAMES, Seat, SeatError, SeatHome};

use super::clock::Clock;
use super::news::Reporter;
use super::{BatchSize, Participant};

/// A [`Participant`] during play.
pub struct SeatState<'a> {
    pub seat: Box<dyn Seat>,
    home: SeatHome,
    pub abilities: Abilities,
    pub reporter: Option<Reporter>,
    /// The page that the seat has last been sent.
    pub sent: Page,
    /// By request on that page.
    pub answers: Vec<u32>,
    pub is_local: bool,
    pub has_failed: bool,
    pub clock: Clock,
    pub batch_size: &'a mut BatchSize,
    pub thinking: &'a mut ThinkTime,
}

impl<'a> SeatState<'a> {
    /// Also gives the page to fill first.
    pub fn new(place: Participant<'a>, seat: usize) -> (Self, Page) {
        let (is_local, abilities) = (
            place.loaded_bot.is_local(),
            place.loaded_bot.seat.abilities(),
        );
        let [mut filling, mut sent] = place.loaded_bot.pages;
        (filling.abilities, sent.abilities) = (abilities, abilities);
        let state = Self {
            home: place.loaded_bot.home,
            abilities,
            reporter: Reporter::new(seat, abilities),
            seat: place.loaded_bot.seat,
            sent,
            answers: vec![0; MAX_LIVE_GAMES],
            is_local,
            has_failed: false,
            clock: Clock::new(place.loaded_bot.limits, place.loaded_bot.allowance),
            batch_size: place.batch_size,
            thinking: place.thinking,
        };
        (state, filling)
    }

    /// Sends the seat its batch, and gives the CPU time that the answers took.
    #[inline]
    pub fn send(&mut self) -> Result<Duration, SeatError> {
        let count = self.sent.count();
        let only = (count == 1).then(|| self.sent.requests().get(0));
        let batch = Batch {
            page: &self.sent,
            allowance: self
                .clock
                .allowance(only.as_ref(), self.abilities.takes_arrays),
            time_left: self.clock.time_left(),
        };
        self.seat.answer(&batch, &mut self.answers[..count])
    }

    /// Lets the bot's launcher use the seat again. `filling` is its other page.
    pub fn release(self, filling: Page) {
        self.home.take_back(self.seat, [filling, self.sent]);
    }

    pub fn wanted_games(&self) -> usize {
        match self.clock.time_left() {
            // A batch's time cannot be split between its games.
            Some(_) => 1,
            None => self
                .batch_size
                .games()
                .min(self.abilities.games_at_once(self.sent.shape())),
        }
    }
}
