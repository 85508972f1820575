//! The evidence for a sequential test on scores with the luck taken out.

use std::collections::BTreeMap;

use crate::luck::{LuckSums, Scores};
use crate::sprt::Sprt;

/// Samples this close together are pooled at their mean, which keeps each look cheap.
const BIN_WIDTH: f64 = 1.0 / 64.0;

/// Each deal is adjusted by the multiple of luck that the deals before it fit. Its own dice thus
/// have no say in that multiple, and its adjusted score has exactly the mean of its raw one.
#[derive(Default)]
pub struct AdjustedSamples {
    sums: LuckSums,
    luck_weight: f64,
    deals: u64,
    /// The adjusted scores of the deal in progress.
    games: Vec<f64>,
    /// The sum and the number of the samples in each bin.
    bins: BTreeMap<i32, (f64, f64)>,
}

impl AdjustedSamples {
    /// Counts one game of a pair.
    pub fn add(&mut self, score: f64, luck: f64) {
        self.sums.add(self.deals, score, luck);
        self.games.push(score - self.luck_weight * luck);
        if let [first, second] = self.games[..] {
            let sample = first.midpoint(second);
            let bin = self.bins.entry((sample / BIN_WIDTH).round() as i32);
            let (sum, count) = bin.or_default();
            (*sum, *count) = (*sum + sample, *count + 1.0);
            self.games.clear();
            self.deals += 1;
            self.luck_weight = self.scores().luck_weight;
        }
    }

    /// The ratio over the whole pairs so far.
    pub fn llr(&self, sprt: &Sprt) -> f64 {
        let samples = self.bins.values().map(|&(sum, count)| (sum / count, count));
        sprt.weighted_llr(samples, 2.0)
    }

    /// There must have been a game.
    pub fn scores(&self) -> Scores {
        self.sums.scores()
    }
}
