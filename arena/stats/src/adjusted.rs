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
    /// The games of a deal: one in each seat.
    seats: usize,
    /// The adjusted scores of the deal in progress.
    games: Vec<f64>,
    /// The sum and the number of the samples in each bin.
    bins: BTreeMap<i32, (f64, f64)>,
}

impl AdjustedSamples {
    /// For a bot that meets copies of one other bot, in a game of this many seats.
    pub fn new(seats: usize) -> Self {
        Self {
            seats,
            ..Self::default()
        }
    }

    /// Counts one game of a deal.
    pub fn add(&mut self, score: f64, luck: f64) {
        self.sums.add(self.deals, score, luck);
        self.games.push(score - self.luck_weight * luck);
        if self.games.len() == self.seats {
            let sample = self.games.iter().sum::<f64>() / self.seats as f64;
            let bin = self.bins.entry((sample / BIN_WIDTH).round() as i32);
            let (sum, count) = bin.or_default();
            (*sum, *count) = (*sum + sample, *count + 1.0);
            self.games.clear();
            self.deals += 1;
            self.luck_weight = self.sums.scores().luck_weight;
        }
    }

    /// The ratio over the whole deals so far.
    pub fn llr(&self, sprt: &Sprt) -> f64 {
        let samples = self.bins.values().map(|&(sum, count)| (sum / count, count));
        // Against several opponents, an equal bot's odds are lower by their number.
        let handicap = 400.0 * self.opponents().log10();
        let sprt = Sprt {
            elo0: sprt.elo0 - handicap,
            elo1: sprt.elo1 - handicap,
            ..*sprt
        };
        sprt.weighted_llr(samples, self.seats as f64)
    }

    /// The scores against one opponent, so that equal bots get a half whatever the number of seats.
    /// There must have been a game.
    pub fn scores(&self) -> Scores {
        let (mut scores, opponents) = (self.sums.scores(), self.opponents());
        let shares = [
            (&mut scores.score, &mut scores.score_error),
            (&mut scores.adjusted_score, &mut scores.adjusted_error),
        ];
        for (share, error) in shares {
            let both = 1.0 + (opponents - 1.0) * *share;
            *share *= opponents / both;
            *error *= opponents / (both * both);
        }
        scores
    }

    fn opponents(&self) -> f64 {
        self.seats as f64 - 1.0
    }
}
