//! The sequential test: a generalized sequential probability ratio test (SPRT).

mod likelihood;
mod outcomes;

use std::fmt::{self, Display, Formatter};

use arena_core::text::printable;
use serde::Serialize;

pub use outcomes::Outcomes;

use crate::estimate::{Estimate, NELO_PER_DEVIATION, expected_score};

/// The unit of a test's bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    /// Ordinary Elo, which fixes the mean score
    #[default]
    Logistic,
    /// The lead over the spread of the results, so a test takes about as long in any game
    Normalized,
}

/// What a test has found so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Better,
    NotBetter,
    Undecided,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::NotBetter => "not_better",
            Self::Undecided => "undecided",
        }
    }
}

/// A test of "the lead is `elo1`" against "the lead is `elo0`".
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub model: Model,
    /// The chance of `Better` when the lead is `elo0`.
    pub alpha: f64,
    /// The chance of `NotBetter` when the lead is `elo1`.
    pub beta: f64,
}

impl Default for Sprt {
    fn default() -> Self {
        Self {
            elo0: 0.0,
            elo1: 5.0,
            model: Model::Logistic,
            alpha: 0.05,
            beta: 0.05,
        }
    }
}

impl Sprt {
    /// The log-likelihood ratio of `elo1` to `elo0`.
    pub fn llr(&self, outcomes: &Outcomes) -> f64 {
        self.weighted_llr(outcomes.samples(), outcomes.games_per_sample())
    }

    /// The same for any samples, each a mean score and the number of times that it came up. A
    /// score that has been adjusted for luck may lie outside 0 to 1.
    pub fn weighted_llr(
        &self,
        samples: impl IntoIterator<Item = (f64, f64)>,
        games_per_sample: f64,
    ) -> f64 {
        let samples = likelihood::Samples::new(samples, games_per_sample);
        let fit = |elo: f64| match self.model {
            Model::Logistic => samples.fit_mean(expected_score(elo)),
            Model::Normalized => {
                samples.fit_lead(elo / NELO_PER_DEVIATION * games_per_sample.sqrt())
            }
        };
        fit(self.elo1) - fit(self.elo0)
    }

    /// The normal approximation, for bots whose results depend on others at the table.
    pub(super) fn normal_llr(&self, estimate: &Estimate) -> f64 {
        let [low, high] = [self.elo0, self.elo1].map(|elo| match self.model {
            Model::Logistic => expected_score(elo),
            Model::Normalized => 0.5 + elo / NELO_PER_DEVIATION * estimate.deviation(),
        });
        (high - low) * (estimate.score().value - (low + high) / 2.0) / estimate.error().powi(2)
    }

    /// The ratios at which the test stops: with `NotBetter`, and with `Better`.
    pub fn limits(&self) -> (f64, f64) {
        let lower = libm::log(self.beta / (1.0 - self.alpha));
        (lower, libm::log((1.0 - self.beta) / self.alpha))
    }

    pub fn verdict(&self, llr: f64) -> Verdict {
        match self.limits() {
            (_, upper) if llr >= upper => Verdict::Better,
            (lower, _) if llr <= lower => Verdict::NotBetter,
            _ => Verdict::Undecided,
        }
    }

    /// The verdict in plain words, with the bounds and their unit.
    pub fn sentence(&self, verdict: Verdict, new: &str, old: &str, games: u64) -> String {
        let (new, old) = (printable(new), printable(old));
        let (elo0, elo1, unit) = (self.elo0, self.elo1, self.unit());
        match verdict {
            Verdict::Better if elo0 < 0.0 => format!(
                "{new} is better than the lower bound: {games} games favour a lead over {old} of {elo1} {unit} or more against one of {elo0} or less."
            ),
            Verdict::Better => format!(
                "{new} is better than {old}: {games} games favour a lead of {elo1} {unit} or more against one of {elo0} or less."
            ),
            Verdict::NotBetter => format!(
                "{new} is not better than {old} by {elo1} {unit}: {games} games favour a lead of {elo0} or less against one of {elo1} or more."
            ),
            Verdict::Undecided => format!(
                "Undecided: {games} games cannot tell whether the lead of {new} over {old} is nearer {elo0} or {elo1} {unit}."
            ),
        }
    }

    fn unit(&self) -> &'static str {
        match self.model {
            Model::Logistic => "logistic Elo",
            Model::Normalized => "normalized Elo",
        }
    }
}

impl Display for Sprt {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (lower, upper) = self.limits();
        let (elo0, elo1, unit) = (self.elo0, self.elo1, self.unit());
        write!(f, "bounds {elo0} and {elo1} {unit}, ")?;
        write!(f, "alpha {}, beta {}; ", self.alpha, self.beta)?;
        write!(f, "it decides at an LLR of {lower:.2} or {upper:.2}")
    }
}
