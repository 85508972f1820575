//! Bradley-Terry ratings, in Luce's form for any number of seats: a seat's expected share of the
//! win is in proportion to the exponential of its bot's strength.

use crate::estimate::{ELO_PER_LOGIT, Interval, Z_95};
use crate::graph::Graph;
use crate::matrix::{Cholesky, Matrix};
use crate::table::TableSums;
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
    information: Cholesky,
}

impl Ratings {
    /// Each table has two or more members.
    pub fn fit(bots: usize, tables: &[&TableSums]) -> Self {
        let graph = Graph::new(bots, tables);
        let draws = one_for_each_bot(bots, tables, |table| graph.spans_tiers(table));
        let mut strengths = vec![0.0; bots];
        let mut steps = 0;
        let information = loop {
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
            graph,
            strengths,
            information,
        }
    }

    /// A bot's Elo over the zero of its group.
    pub fn elo(&self, bot: usize) -> Interval {
        self.lead(bot, &self.graph.anchors(self.graph.group[bot]))
    }

    /// A bot's Elo over the mean of some bots of its group.
    pub fn lead(&self, bot: usize, others: &[usize]) -> Interval {
        let mut contrast = vec![0.0; self.strengths.len()];
        contrast[bot] = 1.0;
        for &other in others {
            contrast[other] -= 1.0 / others.len() as f64;
        }
        let terms = contrast.iter().zip(&self.strengths);
        let lead: f64 = terms.map(|(weight, strength)| weight * strength).sum();
        let variance = self.noise.variance(&self.information.solve(contrast));
        // Wilson's interval, on the logit scale. The normal one is the same while it is narrow,
        // but grows so fast that a hundred wins in a row would prove nothing.
        let reach = 2.0 * libm::asinh(Z_95 * variance.sqrt() / 2.0);
        Interval {
            value: ELO_PER_LOGIT * lead,
            low: ELO_PER_LOGIT * (lead - reach),
            high: ELO_PER_LOGIT * (lead + reach),
        }
    }
}

/// A weight for each table, such that each bot's `chosen` tables weigh about 1 together.
pub fn one_for_each_bot(
    bots: usize,
    tables: &[&TableSums],
    chosen: impl Fn(&TableSums) -> bool,
) -> Vec<f64> {
    let mut counts = vec![0_u32; bots];
    for table in tables.iter().filter(|table| chosen(table)) {
        table.bots().for_each(|bot| counts[bot] += 1);
    }
    let weight = |table: &&TableSums| match table.bots().map(|bot| counts[bot]).min() {
        Some(fewest) if chosen(table) => 1.0 / f64::from(fewest),
        _ => 0.0,
    };
    tables.iter().map(weight).collect()
}

/// The share of the win that each member of a table can expect.
pub fn expected_shares(table: &TableSums, strengths: &[f64]) -> Vec<f64> {
    let strongest = table
        .bots()
        .map(|bot| strengths[bot])
        .fold(f64::MIN, f64::max);
    let members = table.members.iter();
    let odds = members.map(|m| f64::from(m.seats) * libm::exp(strengths[m.bot] - strongest));
    let mut shares: Vec<_> = odds.collect();
    let total: f64 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= total);
    shares
}

/// The log-likelihood's gradient and negated Hessian, with `draws` made-up games at each table.
fn derivatives(
    tables: &[&TableSums],
    draws: &[f64],
    graph: &Graph,
    strengths: &[f64],
) -> (Vec<f64>, Cholesky) {
    let mut gradient = vec![0.0; strengths.len()];
    let mut information = Matrix::zero(strengths.len());
    for (table, draws) in tables.iter().zip(draws) {
        let games = table.games as f64 + draws;
        let shares = expected_shares(table, strengths);
        for (member, share) in table.members.iter().zip(&shares) {
            gradient[member.bot] += member.score + draws / shares.len() as f64 - games * share;
            information[(member.bot, member.bot)] += games * share;
            for (other, other_share) in table.bots().zip(&shares) {
                information[(member.bot, other)] -= games * share * other_share;
            }
        }
    }
    // A whole group can shift at no cost. Pinning one of its bots leaves every gap as it is.
    for (bot, &group) in graph.group.iter().enumerate() {
        information[(bot, bot)] += f64::from(bot == group);
    }
    (gradient, information.cholesky())
}

/// The widest gap between the values of two bots at one table.
fn widest_gap(tables: &[&TableSums], values: &[f64]) -> f64 {
    let gap = |table: &&TableSums| {
        let values = || table.bots().map(|bot| values[bot]);
        values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)
    };
    tables.iter().map(gap).fold(0.0, f64::max)
}
