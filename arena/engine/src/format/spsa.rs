//! Simultaneous perturbation stochastic approximation (SPSA), on parameters scaled to 0..1.
//!
//! Each trial nudges every parameter up or down at random, and plays that bot against its
//! opposite. A step then moves toward the winners of its trials.
//!
//! The schedules are the usual ones, but a step is divided by the recent size of the trials' leads.
//! Without that its length grows with the games in a trial, and a trial long enough to hide the
//! start of its processes overshoots.

use games::Random;

/// The trials of one step, which are played side by side. It is fixed, as threads must not change results.
pub const TRIALS_A_STEP: u64 = 4;
/// How far a trial nudges a parameter in the last step, as a share of its range.
const LAST_NUDGE: f64 = 1.0 / 6.0;
/// Scales every step. It was fitted on simulated bots with 2 to 32 parameters.
const GAIN: f64 = 0.45;
/// The weight of the newest step in the recent size of leads.
const RECENCY: f64 = 0.25;
/// A parameter's stride grows by this much at each step that goes the way of the last, up to the
/// most, and is 1 again when it turns. At a stride of 1, all steps together cross only 70 % of a range.
const STRIDE_GROWTH: f64 = 1.5;
const MAX_STRIDE: f64 = 4.0;

pub struct Spsa {
    steps: u64,
    /// The position at the start, and after each step.
    path: Vec<Vec<f64>>,
    mean_square_lead: f64,
    max_stride: f64,
    /// By parameter, its last slope and its stride.
    strides: Vec<(f64, f64)>,
}

impl Spsa {
    /// More parameters need more trials, but each step must get at least `games_a_step`.
    pub fn steps_for(parameters: usize, games: u64, games_a_step: u64) -> u64 {
        (4 * parameters as u64).max(16).min(games / games_a_step)
    }

    pub fn new(start: Vec<f64>, steps: u64, lengthens_strides: bool) -> Self {
        Self {
            steps,
            max_stride: if lengthens_strides { MAX_STRIDE } else { 1.0 },
            strides: vec![(0.0, 1.0); start.len()],
            path: vec![start],
            mean_square_lead: 0.0,
        }
    }

    pub fn steps_taken(&self) -> u64 {
        self.path.len() as u64 - 1
    }

    pub fn position(&self) -> &[f64] {
        &self.path[self.path.len() - 1]
    }

    /// What a trial of the next step adds to the position for one bot, and takes from it for the other.
    pub fn nudge(&self, rng: &mut impl Random) -> Vec<f64> {
        let size = LAST_NUDGE * libm::pow(self.steps as f64 / self.path.len() as f64, 0.101);
        self.position()
            .iter()
            .map(|_| if rng.bits(1) == 1 { size } else { -size })
            .collect()
    }

    /// Takes each trial's nudge, with the lead in score of the bot that had it added.
    pub fn step(&mut self, trials: &[(Vec<f64>, f64)]) {
        let (step, steps) = (self.path.len() as f64, self.steps as f64);
        let square = trials.iter().map(|(_, lead)| lead * lead).sum::<f64>() / trials.len() as f64;
        self.mean_square_lead += (square - self.mean_square_lead) * RECENCY.max(1.0 / step);

        let mut position = self.position().to_vec();
        let decay = libm::pow(1.1 * steps / (0.1 * steps + step), 0.602);
        let length = GAIN * decay * (position.len() as f64).sqrt() / (steps * trials.len() as f64);
        let scale = length / self.mean_square_lead.sqrt().max(1e-9);
        for (index, share) in position.iter_mut().enumerate() {
            let slope: f64 = trials
                .iter()
                .map(|(nudge, lead)| nudge[index].signum() * lead)
                .sum();
            let (last_slope, stride) = &mut self.strides[index];
            *stride = if std::mem::replace(last_slope, slope) * slope > 0.0 {
                self.max_stride.min(*stride * STRIDE_GROWTH)
            } else {
                1.0
            };
            *share = (*share + scale * slope * *stride).clamp(0.0, 1.0);
        }
        self.path.push(position);
    }

    /// The mean of the second half of the path, which is steadier than its end.
    pub fn answer(&self) -> Vec<f64> {
        let late = &self.path[self.path.len() / 2..];
        let mean = |index: usize| {
            late.iter().map(|position| position[index]).sum::<f64>() / late.len() as f64
        };
        (0..self.position().len()).map(mean).collect()
    }
}

#[cfg(test)]
mod tests {
    use games::Rng;

    use super::*;

    /// The Elo that the answer is short of the best, for a bot that loses 600 with every parameter
    /// half of its range off.
    fn shortfall(parameters: usize, games: u64, start: f64, rng: &mut Rng) -> f64 {
        let best: Vec<f64> = (0..parameters).map(|_| 0.15 + 0.7 * rng.unit()).collect();
        let elo = |position: &[f64], nudge: &[f64], sign: f64| {
            let gap = |index: usize| {
                (position[index] + sign * nudge[index]).clamp(0.0, 1.0) - best[index]
            };
            -2400.0 * (0..parameters).map(|index| gap(index).powi(2)).sum::<f64>()
                / parameters as f64
        };
        let steps = Spsa::steps_for(parameters, games, 2 * TRIALS_A_STEP);
        let (mut spsa, each) = (
            Spsa::new(vec![start; parameters], steps, true),
            games / steps / TRIALS_A_STEP,
        );
        for _ in 0..steps {
            let trial = |_| {
                let nudge = spsa.nudge(rng);
                let lead = elo(spsa.position(), &nudge, 1.0) - elo(spsa.position(), &nudge, -1.0);
                let wins = (0..each)
                    .filter(|_| rng.unit() < 1.0 / (1.0 + 10_f64.powf(-lead / 400.0)))
                    .count();
                (nudge, 2.0 * wins as f64 / each as f64 - 1.0)
            };
            let trials: Vec<_> = (0..TRIALS_A_STEP).map(trial).collect();
            spsa.step(&trials);
        }
        -elo(&spsa.answer(), &best, 0.0)
    }

    #[test]
    fn it_ends_within_five_elo_of_a_known_optimum_with_few_games_a_trial_or_many() {
        let mut rng = Rng::from_number(1);
        for (parameters, games) in [(2, 4000), (2, 400_000), (8, 40_000), (32, 400_000)] {
            let shortfall = shortfall(parameters, games, 0.5, &mut rng);
            assert!(
                shortfall < 5.0,
                "{parameters} parameters, {games} games: {shortfall}"
            );
        }
    }

    #[test]
    fn it_gets_there_from_either_end_of_the_ranges() {
        let mut rng = Rng::from_number(1);
        for (parameters, start) in [(1, 0.0), (1, 1.0), (2, 0.0), (8, 1.0)].repeat(3) {
            let shortfall = shortfall(parameters, 8000 * parameters as u64, start, &mut rng);
            assert!(shortfall < 5.0, "{parameters} from {start}: {shortfall}");
        }
    }

    #[test]
    fn trials_that_all_draw_move_nothing() {
        let mut spsa = Spsa::new(vec![0.25], 1, true);
        spsa.step(&[(vec![0.1], 0.0)]);
        assert_eq!(spsa.answer(), [0.25]);
    }
}
