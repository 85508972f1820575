//! A score with the luck taken out. Luck has a mean of zero, so it serves as a control variate.

use serde::Serialize;

use crate::estimate::Estimate;

/// Fewer samples than this cannot say how much of the luck to take out.
const LEAST_SAMPLES: f64 = 10.0;

/// One bot's results in a pairing. The errors are standard errors.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Scores {
    pub games: u64,
    pub score: f64,
    pub score_error: f64,
    /// `score` less `luck_weight` times `luck`.
    pub adjusted_score: f64,
    pub adjusted_error: f64,
    /// What the dice added to the chance to win, in a mean game.
    pub luck: f64,
    pub luck_weight: f64,
}

// The parts of a sample.
const GAMES: usize = 0;
const WON: usize = 1;
const LUCK: usize = 2;

/// Sums over samples, each of which is the games of one deal.
#[derive(Clone, Copy, Debug, Default)]
pub struct LuckSums {
    samples: f64,
    totals: [f64; 3],
    products: [[f64; 3]; 3],
    /// The sample that is not yet in the sums, and its deal.
    open: Option<(u64, [f64; 3])>,
}

impl LuckSums {
    /// Counts a game. The games of a deal must come together.
    pub fn add(&mut self, deal: u64, score: f64, luck: f64) {
        if self.open.is_some_and(|(open, _)| open != deal) {
            self.close_sample();
        }
        let (_, sample) = self.open.get_or_insert((deal, [0.0; 3]));
        *sample = [
            sample[GAMES] + 1.0,
            sample[WON] + score,
            sample[LUCK] + luck,
        ];
    }

    fn close_sample(&mut self) {
        let Some((_, sample)) = self.open.take() else {
            return;
        };
        self.samples += 1.0;
        for (a, products) in self.products.iter_mut().enumerate() {
            self.totals[a] += sample[a];
            *products = [0, 1, 2].map(|b| products[b] + sample[a] * sample[b]);
        }
    }

    /// The figures so far. There must have been a game.
    pub fn scores(mut self) -> Scores {
        self.close_sample();
        let (games, won) = (self.totals[GAMES], self.totals[WON]);
        let score_error = Estimate::new(won, games, self.samples, self.spread(WON, WON)).error();
        let (luck_weight, variance_left) = self.fit().unwrap_or((0.0, 1.0));
        Scores {
            games: games as u64,
            score: self.mean(WON),
            score_error,
            adjusted_score: (self.mean(WON) - luck_weight * self.mean(LUCK)).clamp(0.0, 1.0),
            adjusted_error: score_error * variance_left.sqrt(),
            luck: self.mean(LUCK),
            luck_weight,
        }
    }

    /// The multiple of luck that leaves the least variance, and the share that it leaves. `None`
    /// if taking luck out gains nothing.
    fn fit(&self) -> Option<(f64, f64)> {
        let (n, won, luck) = (self.samples, self.spread(WON, WON), self.spread(LUCK, LUCK));
        // Rounding leaves this much spread among samples that are all alike.
        let noise = 1e-9 * n;
        if n < LEAST_SAMPLES || won < noise || luck < noise {
            return None;
        }
        let weight = self.spread(WON, LUCK) / luck;
        let unexplained = (1.0 - weight * weight * luck / won).max(0.0);
        // The weight is itself uncertain, which matters more the further the luck is from zero.
        let fitting = (n - 1.0) / (n - 2.0) * (1.0 + self.totals[LUCK].powi(2) / (n * luck));
        Some((weight, unexplained * fitting)).filter(|&(_, left)| left < 1.0)
    }

    fn mean(&self, part: usize) -> f64 {
        self.totals[part] / self.totals[GAMES]
    }

    /// The sum over the samples of the product of two parts' gaps from what their means give.
    fn spread(&self, a: usize, b: usize) -> f64 {
        let (products, mean_a, mean_b) = (&self.products, self.mean(a), self.mean(b));
        products[a][b] - mean_a * products[GAMES][b] - mean_b * products[GAMES][a]
            + mean_a * mean_b * products[GAMES][GAMES]
    }
}

#[cfg(test)]
mod tests {
    use games::{Random, Rng};

    use super::*;
    use crate::adjusted::AdjustedSamples;
    use crate::estimate::elo;
    use crate::sprt::{Sprt, Verdict};

    /// A walk from 0 to 8 that starts at 4, by fair steps that are its luck. At 2 it is either left
    /// alone or, by a bot that blunders, ended in a loss: the true score is 1/2 or 1/3.
    fn play(blunders: bool, rng: &mut Rng) -> (f64, f64) {
        let mut place = 4;
        while place < 8 && place > if blunders { 2 } else { 0 } {
            place += 2 * rng.bits(1) as i32 - 1;
        }
        // A second kind of error keeps the luck from explaining everything: one win in 8 is thrown.
        let thrown = rng.bits(3) == 0;
        (f64::from(place == 8 && !thrown), f64::from(place - 4) / 8.0)
    }

    #[test]
    fn the_adjusted_score_is_unbiased_and_its_error_is_honest_and_never_larger() {
        const RUNS: u32 = 400;
        let mut rng = Rng::from_number(1);
        for (blunders, truth) in [(false, 7.0 / 16.0), (true, 7.0 / 24.0)] {
            let (mut gaps, mut squares, mut claimed) = (0.0, 0.0, 0.0);
            for _ in 0..RUNS {
                let mut sums = LuckSums::default();
                for game in 0..101 {
                    let (score, luck) = play(blunders, &mut rng);
                    sums.add(game / 2, score, luck);
                }
                let scores = sums.scores();
                assert!(scores.adjusted_error <= scores.score_error);
                gaps += scores.adjusted_score - truth;
                squares += (scores.adjusted_score - truth).powi(2);
                claimed += scores.adjusted_error.powi(2);
            }
            assert!(gaps.abs() < 3.0 * squares.sqrt(), "{gaps} {squares}");
            assert!(
                (0.8..1.25).contains(&(squares / claimed)),
                "{squares} {claimed}"
            );
        }
    }

    #[test]
    fn a_sequential_test_on_adjusted_scores_keeps_its_error_rates() {
        let (mut rng, truth) = (Rng::from_number(2), elo(7.0 / 16.0));
        for (elo0, wrong) in [(truth, Verdict::Better), (truth - 60.0, Verdict::NotBetter)] {
            let sprt = Sprt {
                elo0,
                elo1: elo0 + 60.0,
                ..Sprt::default()
            };
            let verdicts = (0..100).map(|_| {
                let mut samples = AdjustedSamples::new(2);
                while sprt.verdict(samples.llr(&sprt)) == Verdict::Undecided {
                    for (score, luck) in [(); 2].map(|()| play(false, &mut rng)) {
                        samples.add(score, luck);
                    }
                }
                sprt.verdict(samples.llr(&sprt))
            });
            // 5 are expected, with a deviation of 2.
            assert!(verdicts.filter(|&verdict| verdict == wrong).count() <= 11);
        }
    }

    #[test]
    fn few_games_and_clean_sweeps_are_left_as_they_are() {
        for (games, lost_every) in [(1, 2), (18, 3), (1000, 2000)] {
            let mut sums = LuckSums::default();
            for game in 0..games {
                let score = f64::from((game + 1) % lost_every != 0);
                sums.add(game / 2, score, score - (game as f64).sin());
            }
            let scores = sums.scores();
            assert_eq!(scores.adjusted_score, scores.score);
            assert_eq!(scores.adjusted_error, scores.score_error);
            assert!(scores.score_error > 0.0);
        }
    }
}
