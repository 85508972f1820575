//! A sequential test of a new bot against an old one: it stops as soon as it knows.

use anyhow::Result;
use arena_core::plan::{Block, split_blocks};
use arena_run::{Manifest, Run};
use arena_stats::{Comparison, Finding, Row, Sprt};

use super::round_robin::RoundRobin;
use super::{Entries, FinishedGame, Format};

/// The first bot of the run is the new one. The others are copies of the old one.
pub struct Sequential {
    pairing: RoundRobin,
    comparison: Comparison,
    /// Whether the test rests on scores with the luck taken out.
    is_adjusted: bool,
    /// By seat, of the game in hand.
    sides: Vec<usize>,
    scores: Vec<f64>,
}

impl Sequential {
    pub fn new(sprt: Sprt, is_adjusted: bool) -> Self {
        Self {
            pairing: RoundRobin::default(),
            comparison: Comparison::new(sprt),
            is_adjusted,
            sides: Vec::new(),
            scores: Vec::new(),
        }
    }

    /// Counts a game of the bot with the number `new` against copies of the old one.
    pub(super) fn add(&mut self, game: &FinishedGame, new: usize) {
        let (scheduled, record) = (game.scheduled, game.record);
        self.sides.clear();
        self.sides
            .extend(scheduled.bots.iter().map(|&bot| usize::from(bot != new)));
        self.scores.clear();
        self.scores
            .extend((0..self.sides.len()).map(|seat| record.score(seat)));
        let row = Row {
            deal: Some(scheduled.deal),
            bots: &self.sides,
            scores: &self.scores,
            turns: Some(record.turns),
            at_fault: record.at_fault,
            ..Row::default()
        };
        match game.score_and_luck(new) {
            Some((_, luck)) if self.is_adjusted => {
                self.comparison.add_adjusted(&row, game.is_repeat, luck)
            }
            _ => self.comparison.add(&row, game.is_repeat),
        }
    }

    /// The result for bots of these names, once there is a game.
    pub fn finding(&self, new: &str, old: &str) -> Option<Finding> {
        self.comparison.finding(new, old)
    }
}

impl Format for Sequential {
    fn takes_every_bot(&self) -> bool {
        true
    }

    fn start(&mut self, run: &Run, entries: &Entries) -> Result<()> {
        entries.ensure_as_stored(run)?;
        self.pairing.start(run, entries)
    }

    fn observe(&mut self, game: &FinishedGame) {
        self.add(game, 0);
    }

    fn is_decided(&self) -> bool {
        self.comparison.is_decided()
    }

    fn plan(&self, run: &Manifest, played: u64) -> Vec<Block> {
        if self.is_decided() {
            split_blocks(&run.blocks, played).0
        } else {
            self.pairing.plan(run, played)
        }
    }
}
