//! How often each result came up between two bots.

/// Scores are rounded to a whole number of these steps, which bounds the memory. Halves, thirds,
/// quarters, fifths and their like are exact.
const STEPS: f64 = 720.0;

/// Counts of one bot's mean score in each sample.
#[derive(Clone, Debug, Default)]
pub struct Outcomes {
    /// A score in steps, and its count. In order of score.
    counts: Vec<(u16, u64)>,
    games: u64,
}

impl Outcomes {
    /// Counts a sample of some games, with a mean score from 0 to 1.
    #[inline]
    pub fn add(&mut self, score: f64, games: u64) {
        let steps = (score * STEPS + 0.5) as u16;
        let place = self.counts.partition_point(|&(known, _)| known < steps);
        match self.counts.get_mut(place) {
            Some((known, count)) if *known == steps => *count += 1,
            _ => self.counts.insert(place, (steps, 1)),
        }
        self.games += games;
    }

    /// Each score that came up, and how often.
    pub fn samples(&self) -> impl Iterator<Item = (f64, f64)> {
        let sample = |&(steps, count): &(u16, u64)| (f64::from(steps) / STEPS, count as f64);
        self.counts.iter().map(sample)
    }

    pub fn games_per_sample(&self) -> f64 {
        let samples: u64 = self.counts.iter().map(|(_, count)| count).sum();
        self.games.max(1) as f64 / samples.max(1) as f64
    }
}
