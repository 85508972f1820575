//! How far the bots' total scores would move if the same bots played other deals.
//!
//! It is measured from the samples, not taken from the rating model, which knows nothing of
//! draws or of mirror games.

use crate::matrix::Matrix;
use crate::rating::{expected_shares, one_for_each_bot};
use crate::table::{DEAL_GROUPS, TableSums};

/// Three parts of the covariance of the bots' total scores.
pub struct Noise {
    /// From each sample alone.
    samples: Matrix,
    /// From the luck that different tables share by playing the same deals.
    shared: Matrix,
    /// From two made-up samples a bot, so that results that never varied do not look certain.
    padding: Matrix,
}

impl Noise {
    pub fn new(tables: &[&TableSums], strengths: &[f64]) -> Self {
        let bots = strengths.len();
        let (mut samples, mut padding) = (Matrix::zero(bots), Matrix::zero(bots));
        for (table, weight) in tables.iter().zip(one_for_each_bot(bots, tables, |_| true)) {
            add_samples(&mut samples, table, &expected_shares(table, strengths));
            add_padding(&mut padding, table, 2.0 * weight);
        }
        Self {
            samples,
            shared: shared_luck(bots, tables),
            padding,
        }
    }

    /// The variance of a weighted sum of the bots' total scores. The shared part is a rough
    /// estimate, so it may widen an interval but never narrow it.
    pub fn variance(&self, weights: &[f64]) -> f64 {
        let parts = [&self.samples, &self.shared, &self.padding];
        let part = |matrix: &&Matrix| matrix.quadratic_form(weights).max(0.0);
        parts.iter().map(part).sum()
    }

    /// The variance of one bot's total score, with no padding.
    pub fn of_score(&self, bot: usize) -> f64 {
        self.samples[(bot, bot)] + self.shared[(bot, bot)].max(0.0)
    }
}

/// Adds the products of the gaps between what the members scored in each sample and their
/// expected `shares` of it. A sample's scores add up to its games, so the table's products
/// hold every sum that this needs.
fn add_samples(covariance: &mut Matrix, table: &TableSums, shares: &[f64]) {
    let places = || 0..shares.len();
    let by_games = |a| places().map(|b| table.product(a, b)).sum();
    let by_games: Vec<f64> = places().map(by_games).collect();
    let games_squared: f64 = by_games.iter().sum();
    for (a, first) in table.bots().enumerate() {
        for (b, second) in table.bots().enumerate() {
            covariance[(first, second)] += table.product(a, b)
                + shares[a] * shares[b] * games_squared
                - shares[a] * by_games[b]
                - shares[b] * by_games[a];
        }
    }
}

/// Adds the covariance of some samples that each go wholly to a member drawn by lot.
fn add_padding(covariance: &mut Matrix, table: &TableSums, samples: f64) {
    let size = table.games as f64 / table.samples as f64;
    let chance = 1.0 / table.members.len() as f64;
    for a in table.bots() {
        for b in table.bots() {
            covariance[(a, b)] += samples * size * size * chance * (f64::from(a == b) - chance);
        }
    }
}

/// The covariance between different tables: the square of all tables' luck in each group of
/// deals, less each table's own square.
fn shared_luck(bots: usize, tables: &[&TableSums]) -> Matrix {
    let mut covariance = Matrix::zero(bots);
    let groups = deal_groups_used(tables) as f64;
    if groups < 2.0 || tables.len() < 2 {
        return covariance;
    }
    // Bessel's correction, and the first term of the square of Student's t over the normal z.
    let scale = groups / (groups - 1.0) * (1.0 + 2.4 / (groups - 1.0));
    let mut totals = vec![vec![0.0; bots]; DEAL_GROUPS];
    for table in tables {
        for (scores, total) in table.deal_groups().zip(&mut totals) {
            let share = scores.iter().sum::<f64>() / table.games as f64;
            let members = table.members.iter().zip(scores);
            let luck = members.map(|(member, score)| (member.bot, score - share * member.score));
            luck.clone().for_each(|(bot, luck)| total[bot] += luck);
            add_square(&mut covariance, -scale, luck);
        }
    }
    for total in totals {
        add_square(&mut covariance, scale, total.into_iter().enumerate());
    }
    covariance
}

/// The number of groups of deals that hold a game: the number of deals, while those are few.
pub fn deal_groups_used(tables: &[&TableSums]) -> usize {
    let mut used = [false; DEAL_GROUPS];
    for table in tables {
        for (used, scores) in used.iter_mut().zip(table.deal_groups()) {
            *used |= scores.iter().any(|&score| score > 0.0);
        }
    }
    used.into_iter().filter(|&used| used).count()
}

fn add_square(matrix: &mut Matrix, scale: f64, vector: impl Iterator<Item = (usize, f64)> + Clone) {
    for (row, a) in vector.clone() {
        for (column, b) in vector.clone() {
            matrix[(row, column)] += scale * a * b;
        }
    }
}
