//! The games of a job that share one seating, and so can share processes.

use std::iter::{Peekable, StepBy};
use std::ops::Range;
use std::time::Instant;

use arena_core::plan::{Block, ScheduledGame};
use arena_core::record::GameRecord;

use super::dispatch::Dispatcher;
use super::job::Records;
use crate::referee::GameQueue;

/// The deals that one seating has still to play, and where its finished games go.
pub struct DealQueue<'a> {
    /// The first of its games, which says who sits where.
    pub first: ScheduledGame,
    /// The number of that game in its block.
    first_game: u64,
    /// Deals to start again, the lowest last. They come before `fresh`.
    again: Vec<u64>,
    fresh: Peekable<StepBy<Range<u64>>>,
    /// Once this has passed and the first game is done, no fresh deal is started.
    pub deadline: Instant,
    is_overdue: bool,
    /// How many more games the referee may start in these processes.
    pub quota: u64,
    records: &'a mut Records,
    dispatcher: &'a Dispatcher,
}

impl<'a> DealQueue<'a> {
    /// Holds each of a block's `games` that has the same seating as the first of them.
    pub fn new(
        block: &Block,
        games: Range<u64>,
        deadline: Instant,
        records: &'a mut Records,
        dispatcher: &'a Dispatcher,
    ) -> Self {
        let mut first = ScheduledGame::default();
        block.place(games.start, &mut first);
        let seats = block.bots.len() as u64;
        let deals = first.deal..first.deal + (games.end - games.start).div_ceil(seats);
        Self {
            fresh: deals.step_by((block.period() / seats) as usize).peekable(),
            first,
            first_game: games.start,
            again: Vec::new(),
            deadline,
            is_overdue: false,
            quota: 0,
            records,
            dispatcher,
        }
    }

    /// The number, in its block, of this seating's game on a deal.
    pub fn game(&self, deal: u64) -> u64 {
        self.first_game + (deal - self.first.deal) * self.first.bots.len() as u64
    }

    /// The deal that would start next.
    pub fn peek(&mut self) -> Option<u64> {
        let next = self.again.last().or(self.fresh.peek()).copied();
        next.filter(|_| !self.is_overdue)
    }

    pub fn take(&mut self) -> Option<u64> {
        self.peek()?;
        self.again.pop().or_else(|| self.fresh.next())
    }

    pub fn put_back(&mut self, deals: impl Iterator<Item = u64>) {
        self.again.extend(deals);
        self.again.sort_unstable_by(|a, b| b.cmp(a));
    }

    /// Makes a deal the next to start, even past the deadline.
    pub fn put_first(&mut self, deal: u64) {
        self.again.push(deal);
        self.is_overdue = false;
    }

    pub fn record(&mut self, deal: u64, record: &GameRecord) {
        self.records.set(self.game(deal), record);
    }

    pub fn check_deadline(&mut self) {
        self.is_overdue =
            Instant::now() >= self.deadline && !self.records.get(self.first_game).is_empty();
    }

    /// Whether the run has stopped, or one of the bots is disqualified.
    pub fn is_unwanted(&self) -> bool {
        self.dispatcher.is_stopped() || self.dispatcher.has_disqualified(&self.first.bots)
    }
}

impl GameQueue for DealQueue<'_> {
    fn next_deal(&mut self) -> Option<u64> {
        self.quota = self.quota.checked_sub(1)?;
        self.take()
    }

    fn finished(&mut self, deal: u64, record: &GameRecord) {
        self.record(deal, record);
    }

    fn is_cancelled(&mut self) -> bool {
        self.check_deadline();
        self.is_unwanted()
    }
}
