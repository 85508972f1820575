//! Bradley-Terry ratings, in Luce's form for any number of seats: a seat's expected share of the
//! win is in proportion to the exponential of its bot's strength.

use crate::estimate::{ELO_PER_LOGIT, Interval, Z_95};
use crate::graph::Graph;
use crate::matrix::{Dense, LANES, Sparse};
use crate::table::{TableSums, one_for_each_bot};
use crate::uncertainty::Noise;

const MAX_STEPS: usize = 200;

/// The fit has converged when no gap at any table moves by more than this many logits.
const TOLERANCE: f64 = 1e-9;

/// The most likely strengths, and how well they are known.
pub struct Ratings {
    pub graph: Graph,
    pub noise: Noise,
    /// In logits. Only gaps within a group have a meaning.
    strengths: Vec<f64>,
    /// By how much each strength would move if a bot had won one more game.
    sensitivity: Dense,
}

/// A weighted sum of strengths, such as a mean or a gap.
pub struct Blend {
    logits: f64,
    /// By bot, how much the sum would move if that bot had won one more game.
    sensitivity: Vec<f64>,
}

impl Ratings {
    /// Each table has two or more members. `progress` is told the share that is done.
    pub fn fit(bots: usize, tables: &[&TableSums], progress: &mut dyn FnMut(f64)) -> Self {
        let graph = Graph::new(bots, tables);
        let draws = one_for_each_bot(bots, tables, |table| graph.spans_tiers(table));
        let mut strengths = vec![0.0; bots];
        let mut steps = 0;
        let information = loop {
            progress(0.0);
            let (gradient, information) = derivatives(tables, &draws, &graph, &strengths);
            let step = information.solve(gradient);
            let widest = widest_gap(tables, &step);
            if widest < TOLERANCE || steps == MAX_STEPS {
                break information;
            }
            // Newton's method cannot overshoot while no gap moves by more than one logit.
            for (strength, step) in strengths.iter_mut().zip(step) {
                *strength += step / widest.max(1.0);
            }
            steps += 1;
        };
        Self {
            noise: Noise::new(tables, &strengths),
            sensitivity: information.inverse(progress),
            graph,
            strengths,
        }
    }

    /// The mean strength of some bots of one group.
    pub fn mean(&self, bots: &[usize]) -> Blend {
        let share = 1.0 / bots.len() as f64;
        let mut sensitivity = vec![0.0; self.strengths.len()];
        for &bot in bots {
            for (sum, cell) in sensitivity.iter_mut().zip(self.sensitivity.row(bot)) {
                *sum += share * cell;
            }
        }
        Blend {
            logits: bots.iter().map(|&bot| share * self.strengths[bot]).sum(),
            sensitivity,
        }
    }

    /// The mean strength of a group of `graph`, taken to be as sure as that of its anchors.
    pub fn zero(&self, graph: &Graph, group: usize) -> Blend {
        Blend {
            logits: self.mean(&graph.members(group)).logits,
            ..self.mean(graph.anchors(group))
        }
    }

    /// A bot's lead over a mean of its group.
    pub fn lead(&self, bot: usize, over: &Blend) -> Blend {
        let cells = self.sensitivity.row(bot).iter().zip(&over.sensitivity);
        Blend {
            logits: self.strengths[bot] - over.logits,
            sensitivity: cells.map(|(own, other)| own - other).collect(),
        }
    }

    /// Each lead in Elo, with its interval.
    pub fn intervals(&self, mut leads: impl Iterator<Item = Blend>) -> Vec<Interval> {
        let mut intervals = Vec::new();
        loop {
            let batch: Vec<_> = leads.by_ref().take(LANES).collect();
            if batch.is_empty() {
                return intervals;
            }
            let mut weights = vec![[0.0; LANES]; self.strengths.len()];
            for (lane, lead) in batch.iter().enumerate() {
                for (weights, &cell) in weights.iter_mut().zip(&lead.sensitivity) {
                    weights[lane] = cell;
                }
            }
            let variances = batch.iter().zip(self.noise.variances(&weights));
            intervals.extend(variances.map(|(lead, variance)| interval(lead.logits, variance)));
        }
    }
}

/// Wilson's interval, on the logit scale. The normal one is the same while it is narrow, but grows
/// so fast that a hundred wins in a row would prove nothing.
fn interval(logits: f64, variance: f64) -> Interval {
    let reach = 2.0 * libm::asinh(Z_95 * variance.sqrt() / 2.0);
    Interval {
        value: ELO_PER_LOGIT * logits,
        low: ELO_PER_LOGIT * (logits - reach),
        high: ELO_PER_LOGIT * (logits + reach),
    }
}

/// The log-likelihood's gradient and negated Hessian, with `draws` made-up games at each table.
fn derivatives(
    tables: &[&TableSums],
    draws: &[f64],
    graph: &Graph,
    strengths: &[f64],
) -> (Vec<f64>, Sparse) {
    let mut gradient = vec![0.0; strengths.len()];
    let mut information = Sparse::zero(strengths.len());
    for (table, draws) in tables.iter().zip(draws) {
        let draws = draws * table.copies();
        let games = table.games as f64 + draws;
        let shares = table.expected_shares(strengths);
        for (member, share) in table.members.iter().zip(&shares) {
            gradient[member.bot] += member.score + draws / shares.len() as f64 - games * share;
        }
        information.add_block(table.bots(), |a, b| {
            games * shares[a] * (f64::from(a == b) - shares[b])
        });
    }
    // A whole group can shift at no cost. Pinning one of its bots leaves every gap as it is.
    for (bot, &group) in graph.group.iter().enumerate() {
        if bot == group {
            information.add_to_diagonal(bot, information.diagonal(bot).max(1.0));
        }
    }
    (gradient, information)
}

/// The widest gap between the values of two bots at one table.
fn widest_gap(tables: &[&TableSums], values: &[f64]) -> f64 {
    let gap = |table: &&TableSums| {
        let values = || table.bots().map(|bot| values[bot]);
        values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)
    };
    tables.iter().map(gap).fold(0.0, f64::max)
}
