//! Takes the same number of games from each pairing of a run.

use arena_core::plan::ScheduledGame;
use rustc_hash::FxHashMap;

/// The first games of each pairing, in whole deals. Deals are drawn at random, so the first ones are
/// as fair a sample as any.
pub struct Sample {
    games: Option<u64>,
    /// By the sorted bots of a game.
    taken: FxHashMap<Vec<usize>, u64>,
}

impl Sample {
    /// `None` takes every game.
    pub fn new(games_a_pairing: Option<u64>) -> Self {
        Self {
            games: games_a_pairing,
            taken: FxHashMap::default(),
        }
    }

    /// Whether the next game of the run is in the sample.
    pub fn takes(&mut self, scheduled: &ScheduledGame) -> bool {
        let Some(games) = self.games else {
            return true;
        };
        let mut bots = scheduled.bots.clone();
        bots.sort_unstable();
        let seats = bots.len() as u64;
        let taken = self.taken.entry(bots).or_default();
        *taken += 1;
        *taken <= games.div_ceil(seats).saturating_mul(seats)
    }
}
