//! One rotation of a job: the deals still to play, and the games that are done.

use std::ops::Range;
use std::time::Instant;

use arena_core::record::GameRecord;
use games::Game;

use super::dispatch::Dispatcher;
use crate::referee::GameQueue;

/// The records of a stretch of one table's games, packed, as they wait for the disk.
pub struct Entries {
    first_game: u64,
    /// By game, where its bytes are; empty until it is played.
    places: Vec<Range<u32>>,
    bytes: Vec<u8>,
}

impl Entries {
    pub fn new(games: &Range<u64>) -> Self {
        Self {
            first_game: games.start,
            places: vec![0..0; (games.end - games.start) as usize],
            bytes: Vec::new(),
        }
    }

    pub fn set(&mut self, game: u64, record: &GameRecord) {
        let start = self.bytes.len() as u32;
        record.encode(&mut self.bytes);
        self.places[(game - self.first_game) as usize] = start..self.bytes.len() as u32;
    }

    pub fn get(&self, game: u64) -> &[u8] {
        let place = &self.places[(game - self.first_game) as usize];
        &self.bytes[place.start as usize..place.end as usize]
    }

    /// How many games are played, from the first, with no gap.
    pub fn unbroken(&self) -> u64 {
        self.places
            .iter()
            .take_while(|place| !place.is_empty())
            .count() as u64
    }
}

pub struct Lane<'a> {
    pub rotation: usize,
    /// The bot in each seat.
    pub seating: Vec<usize>,
    /// Deals to start again, the lowest last. They come before `fresh`.
    pub again: Vec<u64>,
    pub fresh: Range<u64>,
    /// Once this has passed and the first deal is done, no more are started.
    pub deadline: Instant,
    pub first_deal: u64,
    pub is_overdue: bool,
    pub records: &'a mut Entries,
    pub dispatcher: &'a Dispatcher,
}

impl Lane<'_> {
    pub fn game(&self, deal: u64) -> u64 {
        deal * self.seating.len() as u64 + self.rotation as u64
    }

    pub fn is_done(&self, deal: u64) -> bool {
        !self.records.get(self.game(deal)).is_empty()
    }

    /// The deal that would start next.
    pub fn upcoming(&self) -> Option<u64> {
        let next = self.again.last().copied().or(self.fresh.clone().next());
        next.filter(|_| !self.is_overdue)
    }

    pub fn take(&mut self) -> Option<u64> {
        self.upcoming()?;
        self.again.pop().or_else(|| self.fresh.next())
    }

    pub fn put_back(&mut self, deals: impl Iterator<Item = u64>) {
        self.again.extend(deals);
        self.again.sort_unstable_by(|a, b| b.cmp(a));
    }

    pub fn record(&mut self, deal: u64, record: &GameRecord) {
        self.records.set(self.game(deal), record);
    }

    /// Whether its games are no longer wanted. This also keeps the deadline.
    pub fn is_called_off(&mut self) -> bool {
        self.is_overdue = Instant::now() > self.deadline && self.is_done(self.first_deal);
        self.dispatcher.is_stopped() || self.dispatcher.disqualified_seats(&self.seating) != 0
    }
}

/// A lane as the referee sees it.
pub struct Sitting<'a, 'b> {
    pub lane: &'a mut Lane<'b>,
    /// How many more games may start.
    pub quota: u64,
}

impl<G: Game> GameQueue<G> for Sitting<'_, '_> {
    fn next_deal(&mut self) -> Option<u64> {
        self.quota = self.quota.checked_sub(1)?;
        self.lane.take()
    }

    fn finished(&mut self, deal: u64, record: &GameRecord) {
        self.lane.record(deal, record);
    }

    fn is_cancelled(&mut self) -> bool {
        self.lane.is_called_off()
    }
}
