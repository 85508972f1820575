//! Notices a pairing that plays the same few games over and over, and so looks more certain than it is.

use std::hash::BuildHasher;

use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_run::Manifest;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// How many of a pairing's first games are compared.
const SAMPLE: u64 = 20_000;
/// Among fewer games, repeats say nothing.
const FEWEST: u64 = 5;

/// A pairing in which most games were repeats.
pub struct Repeats {
    pub bots: Vec<usize>,
    pub games: u64,
    pub distinct: u64,
}

/// For games without chance, where the moves are the whole game.
#[derive(Default)]
pub struct RepeatFinder {
    bots: Vec<usize>,
    games: u64,
    seen: FxHashSet<u64>,
    found: Vec<Repeats>,
}

impl RepeatFinder {
    pub fn add(&mut self, scheduled: &ScheduledGame, record: &GameRecord) {
        if scheduled.rotation == 0 && scheduled.bots != self.bots {
            self.close_pairing();
            self.bots.clone_from(&scheduled.bots);
        }
        if self.games < SAMPLE && record.at_fault.is_none() {
            self.games += 1;
            self.seen
                .insert(FxBuildHasher.hash_one((scheduled.rotation, record.packed_moves())));
        }
    }

    fn close_pairing(&mut self) {
        let (games, distinct) = (std::mem::take(&mut self.games), self.seen.len() as u64);
        self.seen.clear();
        if games >= FEWEST && 2 * distinct < games {
            let bots = self.bots.clone();
            self.found.push(Repeats {
                bots,
                games,
                distinct,
            });
        }
    }

    pub fn finish(mut self) -> Vec<Repeats> {
        self.close_pairing();
        self.found
    }
}

/// What the user is told of these pairings.
pub fn warnings(found: &[Repeats], manifest: &Manifest) -> Vec<String> {
    const MAX_NAMED: usize = 10;
    let warning = |Repeats {
                       bots,
                       games,
                       distinct,
                   }: &Repeats| {
        let names: Vec<&str> = bots.iter().map(|&bot| &*manifest.bots[bot].name).collect();
        format!(
            "{} mostly repeats its games ({distinct} distinct in {games}), so its intervals are too narrow; raise --opening-moves",
            names.join(" v ")
        )
    };
    let others = found
        .len()
        .checked_sub(MAX_NAMED)
        .filter(|&count| count > 0);
    let others = others.map(|count| format!("so do {count} more pairings"));
    found
        .iter()
        .take(MAX_NAMED)
        .map(warning)
        .chain(others)
        .collect()
}
