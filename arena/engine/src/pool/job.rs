//! A worker's unit of work, and what it gives back.

use std::ops::Range;
use std::time::Duration;

use anyhow::{Context, Result};
use arena_core::end::Fault;
use arena_core::limits::ThinkTime;
use arena_core::plan::{Block, ScheduledGame};
use arena_core::record::GameRecord;
use arena_run::Manifest;

use crate::request::Luck;

/// Part of a block.
pub struct Job {
    /// How many of the pool's games come before it.
    pub position: u64,
    pub block: Block,
    /// Past this, the worker gives back the deals that it has not begun.
    pub time_limit: Duration,
}

/// A fault in one of a block's games.
#[derive(Debug, PartialEq, Eq)]
pub struct GameFault {
    pub game: u64,
    pub bot: usize,
    pub fault: Fault,
    /// `false` if it did not recur when its game was played alone.
    pub forfeit: bool,
}

/// The results of a job.
pub struct Played {
    pub position: u64,
    /// The games that it got through. They have records unless one of their bots is disqualified.
    pub block: Block,
    pub records: Records,
    /// In the order of their games.
    pub faults: Vec<GameFault>,
    /// For each of the block's bots.
    pub think_times: Vec<ThinkTime>,
    /// By game and then by seat, if it was asked for.
    pub luck: Vec<f64>,
}

impl Played {
    pub fn add_luck(&mut self, run: &Manifest, luck: &dyn Luck) -> Result<()> {
        let (mut scheduled, mut record) = (ScheduledGame::default(), GameRecord::default());
        let seats = self.block.bots.len();
        for game in self.block.games.clone() {
            if record.decode(self.records.get(game), seats).is_none() {
                break;
            }
            self.block.place(game, &mut scheduled);
            let by_seat = luck.luck(run, &scheduled, &record);
            self.luck.extend(
                by_seat.with_context(|| {
                    format!("cannot take the luck out of game {}", scheduled.id)
                })?,
            );
        }
        Ok(())
    }

    /// By seat, in a game that has a record.
    pub fn luck_in(&self, game: u64) -> Option<&[f64]> {
        let mut by_game = self.luck.chunks(self.block.bots.len());
        by_game.nth((game - self.block.games.start) as usize)
    }
}

/// The encoded records of a job's games, as they wait for the disk.
pub struct Records {
    first_game: u64,
    /// By game, where its bytes are. The range is empty until the game is played.
    ranges: Vec<Range<u32>>,
    bytes: Vec<u8>,
}

impl Records {
    pub fn new(games: &Range<u64>) -> Self {
        Self {
            first_game: games.start,
            ranges: vec![0..0; (games.end - games.start) as usize],
            bytes: Vec::new(),
        }
    }

    pub fn set(&mut self, game: u64, record: &GameRecord) {
        let start = self.bytes.len() as u32;
        record.encode(&mut self.bytes);
        self.ranges[(game - self.first_game) as usize] = start..self.bytes.len() as u32;
    }

    /// Empty if the game has not been played.
    pub fn get(&self, game: u64) -> &[u8] {
        let range = &self.ranges[(game - self.first_game) as usize];
        &self.bytes[range.start as usize..range.end as usize]
    }

    /// How many games are played, from the first up to the first gap.
    pub fn count_to_first_gap(&self) -> u64 {
        self.ranges
            .iter()
            .take_while(|range| !range.is_empty())
            .count() as u64
    }
}
