//! The likelihood of some samples under the most likely distribution that a hypothesis allows.
//!
//! Each fit gives its log-likelihood less that of the samples' own shares, so it is at most 0.

/// The count of a score that never came up. It lets a hypothesis put weight there.
const UNSEEN: f64 = 0.001;

const MAX_STEPS: usize = 200;

/// Scores, each with its count.
pub struct Samples(Vec<(f64, f64)>);

impl Samples {
    pub fn new(samples: impl IntoIterator<Item = (f64, f64)>, games_per_sample: f64) -> Self {
        let mut seen = Vec::with_capacity(8);
        seen.extend(samples.into_iter().filter(|&(_, count)| count > 0.0));
        let possible: &[f64] = if games_per_sample < 1.5 {
            &[0.0, 0.5, 1.0]
        } else {
            &[0.0, 0.25, 0.5, 0.75, 1.0]
        };
        for &score in possible {
            if seen.iter().all(|&(known, _)| known != score) {
                seen.push((score, UNSEEN));
            }
        }
        Self(seen)
    }

    /// The fit of "the mean score is `mean`".
    pub fn fit_mean(&self, mean: f64) -> f64 {
        let gap = |score| score - mean;
        self.tilt(gap).map_or(f64::MIN, |tilt| self.fit(gap, tilt))
    }

    /// The fit of "the mean score is `lead` standard deviations above a half".
    ///
    /// That condition is not linear in the distribution. So it is made linear about a guess at
    /// the mean and deviation, and the guess is moved to those of the fit until they agree.
    pub fn fit_lead(&self, lead: f64) -> f64 {
        // Wins and losses alone can give any lead, so this first guess can always be met.
        let mut deviation = 0.5 / lead.hypot(1.0);
        let mut mean = 0.5 + lead * deviation;
        let mut fit = f64::MIN;
        for _ in 0..MAX_STEPS {
            let gap = move |score: f64| {
                let spread = 1.0 + ((score - mean) / deviation).powi(2);
                score - 0.5 - lead * deviation * spread / 2.0
            };
            let Some(tilt) = self.tilt(gap) else { break };
            fit = self.fit(gap, tilt);
            let fitted = self.mean_and_deviation(gap, tilt);
            let moved = (fitted.0 - mean).abs() + (fitted.1 - deviation).abs();
            (mean, deviation) = fitted;
            if moved < 1e-9 {
                break;
            }
        }
        fit
    }

    /// The t for which dividing each count by 1 + t gap makes the mean gap zero. There is none
    /// unless some gaps are negative and some positive.
    fn tilt(&self, gap: impl Fn(f64) -> f64) -> Option<f64> {
        let gaps = || self.0.iter().map(|&(score, _)| gap(score));
        let (least, most) = (gaps().fold(0.0, f64::min), gaps().fold(0.0, f64::max));
        if least == 0.0 || most == 0.0 {
            return None;
        }
        // Newton's method, falling back on bisection when it leaves the bracket.
        let (mut low, mut high, mut tilt) = (-1.0 / most, -1.0 / least, 0.0_f64);
        for _ in 0..MAX_STEPS {
            let (mut sum, mut slope) = (0.0, 0.0);
            for &(score, count) in &self.0 {
                let term = gap(score) / (1.0 + tilt * gap(score));
                sum += count * term;
                slope += count * term * term;
            }
            *(if sum > 0.0 { &mut low } else { &mut high }) = tilt;
            let next = tilt + sum / slope;
            if (next - tilt).abs() <= 1e-15 * (1.0 + tilt.abs()) || sum * sum < 1e-20 * slope {
                break;
            }
            let inside = low < next && next < high;
            tilt = if inside { next } else { low.midpoint(high) };
        }
        Some(tilt)
    }

    fn fit(&self, gap: impl Fn(f64) -> f64, tilt: f64) -> f64 {
        let term = |&(score, count): &(f64, f64)| -count * libm::log1p(tilt * gap(score));
        self.0.iter().map(term).sum()
    }

    fn mean_and_deviation(&self, gap: impl Fn(f64) -> f64, tilt: f64) -> (f64, f64) {
        let (mut total, mut sum, mut squares) = (0.0, 0.0, 0.0);
        for &(score, count) in &self.0 {
            let weight = count / (1.0 + tilt * gap(score));
            total += weight;
            sum += weight * (score - 0.5);
            squares += weight * (score - 0.5).powi(2);
        }
        let lead = sum / total;
        (0.5 + lead, (squares / total - lead * lead).sqrt())
    }
}
