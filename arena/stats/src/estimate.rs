//! A mean score, its 95 % interval, and what they come to in Elo.

use std::f64::consts::{LN_10, SQRT_2};
use std::ops::AddAssign;

/// A 95 % interval reaches this many standard errors to each side.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// Elo for each unit of natural log-odds.
pub const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// Normalized Elo for each standard deviation of one game's score.
pub const NELO_PER_DEVIATION: f64 = 800.0 / LN_10;

/// The spread from which the plain normal interval holds. For single games without draws this is
/// the textbook's n p (1 - p) >= 10.
const ENOUGH_SPREAD: f64 = 10.0;

/// A figure and its 95 % interval.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interval {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// The Elo difference at which the stronger side expects this score.
pub fn elo(score: f64) -> f64 {
    ELO_PER_LOGIT * libm::log(score / (1.0 - score))
}

/// The score expected at this Elo difference.
pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-elo / ELO_PER_LOGIT))
}

/// Sums over independent samples, each of which scored `won` out of `weight`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    pub samples: f64,
    pub won: f64,
    pub weight: f64,
    pub won_squared: f64,
    pub won_by_weight: f64,
    pub weight_squared: f64,
}

impl Moments {
    pub fn of_sample(won: f64, weight: f64) -> Self {
        Self {
            samples: 1.0,
            won,
            weight,
            won_squared: won * won,
            won_by_weight: won * weight,
            weight_squared: weight * weight,
        }
    }

    /// The sums of samples like these, but so many times fewer.
    pub fn over(self, times: f64) -> Self {
        Self {
            samples: self.samples / times,
            won: self.won / times,
            weight: self.weight / times,
            won_squared: self.won_squared / times,
            won_by_weight: self.won_by_weight / times,
            weight_squared: self.weight_squared / times,
        }
    }

    pub fn estimate(&self) -> Estimate {
        if self.weight <= 0.0 {
            return Estimate::new(0.5, 1.0, 1.0, 0.0);
        }
        let mean = self.won / self.weight;
        let squares =
            self.won_squared - 2.0 * mean * self.won_by_weight + mean * mean * self.weight_squared;
        Estimate::new(self.won, self.weight, self.samples, squares)
    }
}

impl AddAssign for Moments {
    fn add_assign(&mut self, other: Self) {
        self.samples += other.samples;
        self.won += other.won;
        self.weight += other.weight;
        self.won_squared += other.won_squared;
        self.won_by_weight += other.won_by_weight;
        self.weight_squared += other.weight_squared;
    }
}

/// A mean score, and how well it is known.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    mean: f64,
    weight: f64,
    /// The middle of the interval: the mean, drawn toward a half when the samples are few.
    centre: f64,
    /// The standard error. Never 0.
    error: f64,
    /// The standard deviation for each unit of weight. Never 0.
    deviation: f64,
}

impl Estimate {
    /// `squares` is the sum, over the samples, of the squared gap between won and expected.
    ///
    /// Samples that are few, or nearly all alike, say little about their own spread. They are
    /// joined by one that is all wins and one that is all losses.
    pub fn new(won: f64, weight: f64, samples: f64, squares: f64) -> Self {
        let (mean, squares) = ((won / weight).clamp(0.0, 1.0), squares.max(0.0));
        let size = (weight / samples).max(1.0);
        let plain = Self {
            mean,
            weight,
            centre: mean,
            error: squares.sqrt() / weight,
            deviation: (squares / weight).sqrt(),
        };
        if squares / size >= ENOUGH_SPREAD {
            return plain;
        }
        let padded_weight = weight + 2.0 * size;
        let centre = (won + size) / padded_weight;
        let shift = weight * size * (mean - centre).powi(2);
        let padded = squares + shift + size * size * (centre.powi(2) + (1.0 - centre).powi(2));
        let all_alike = squares < 1e-3;
        Self {
            centre,
            error: padded.sqrt() / padded_weight,
            deviation: if all_alike {
                (padded / padded_weight).sqrt()
            } else {
                plain.deviation
            },
            ..plain
        }
    }

    /// The same, with a standard error of at least this.
    pub fn no_surer_than(self, error: f64) -> Self {
        let error = self.error.max(error);
        Self { error, ..self }
    }

    pub fn error(&self) -> f64 {
        self.error
    }

    pub fn deviation(&self) -> f64 {
        self.deviation
    }

    pub fn score(&self) -> Interval {
        Interval {
            value: self.mean,
            low: (self.centre - Z_95 * self.error).clamp(0.0, self.mean),
            high: (self.centre + Z_95 * self.error).clamp(self.mean, 1.0),
        }
    }

    /// A clean sweep has no finite Elo, so it is read as if one more game had been drawn. An
    /// interval that reaches a score of 0 or 1 stops at a twentieth of the gap that is left.
    pub fn elo(&self) -> Interval {
        let score = self.score();
        let half_a_game = 0.5 / (self.weight + 1.0);
        let value = match score.value {
            ..=1e-12 => half_a_game,
            0.999_999_999_999.. => 1.0 - half_a_game,
            value => value,
        };
        Interval {
            value: elo(value),
            low: elo(score.low.clamp(value / 20.0, value)),
            high: elo(score.high.clamp(value, 1.0 - (1.0 - value) / 20.0)),
        }
    }

    pub fn normalized_elo(&self) -> Interval {
        let scale = |score: f64| (score - 0.5) / self.deviation * NELO_PER_DEVIATION;
        let score = self.score();
        Interval {
            value: scale(score.value),
            low: scale(score.low),
            high: scale(score.high),
        }
    }

    /// The likelihood of superiority: how sure it is that the true score is above a half.
    pub fn superiority(&self) -> f64 {
        0.5 * libm::erfc((0.5 - self.centre) / self.error / SQRT_2)
    }
}
