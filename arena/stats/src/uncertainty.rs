//! How far the bots' total scores would move if the same bots played other deals.
//!
//! It is measured from the samples, not taken from the rating model, which knows nothing of
//! draws or of mirror games.

use crate::matrix::{LANES, Lanes, Sparse, add_scaled, less_weighted};
use crate::table::{DEAL_GROUPS, TableSums, one_for_each_bot};

/// The covariance of the bots' total scores.
pub struct Noise {
    /// From each sample alone, and from two made-up samples a bot, so that results that never
    /// varied do not look certain.
    padded: Sparse,
    /// By bot, the variance from its real samples.
    unpadded: Vec<f64>,
    shared: Option<SharedLuck>,
}

impl Noise {
    pub fn new(tables: &[&TableSums], strengths: &[f64]) -> Self {
        let bots = strengths.len();
        let (mut padded, mut unpadded) = (Sparse::zero(bots), vec![0.0; bots]);
        for (table, weight) in tables.iter().zip(one_for_each_bot(bots, tables, |_| true)) {
            let samples = sample_covariance(table, table.expected_shares(strengths));
            // With repeats there are fewer real samples, each as many times as heavy.
            let copies = table.copies();
            for (place, bot) in table.bots().enumerate() {
                unpadded[bot] += copies * samples(place, place);
            }
            padded.add_block(table.bots(), |a, b| {
                copies * (samples(a, b) + 2.0 * weight * copies * lottery_covariance(table, a, b))
            });
        }
        padded.compact();
        Self {
            padded,
            unpadded,
            shared: SharedLuck::new(bots, tables),
        }
    }

    /// For each lane, the variance of a weighted sum of the bots' total scores. The shared part
    /// is a rough estimate, so it may widen an interval but never narrow it.
    pub fn variances(&self, weights: &[Lanes]) -> Lanes {
        let own = self.padded.quadratic_forms(weights);
        let shared = self.shared.as_ref().map(|luck| luck.variances(weights));
        std::array::from_fn(|lane| own[lane].max(0.0) + shared.map_or(0.0, |s| s[lane].max(0.0)))
    }

    /// The variance of one bot's total score, with no padding.
    pub fn of_score(&self, bot: usize) -> f64 {
        let shared = self.shared.as_ref().map(|luck| luck.of_score(bot));
        self.unpadded[bot] + shared.unwrap_or_default().max(0.0)
    }
}

/// For two members, the products of the gaps between what they scored in each sample and their
/// expected `shares` of it. A sample's scores add up to its games, so the table's products hold
/// every sum that this needs.
fn sample_covariance(table: &TableSums, shares: Vec<f64>) -> impl Fn(usize, usize) -> f64 {
    let places = 0..shares.len();
    let by_games = |a| places.clone().map(|b| table.product(a, b)).sum();
    let by_games: Vec<f64> = places.clone().map(by_games).collect();
    let games_squared: f64 = by_games.iter().sum();
    move |a, b| {
        table.product(a, b) + shares[a] * shares[b] * games_squared
            - shares[a] * by_games[b]
            - shares[b] * by_games[a]
    }
}

/// The covariance of two members' scores in a sample that goes wholly to a member drawn by lot.
fn lottery_covariance(table: &TableSums, a: usize, b: usize) -> f64 {
    let size = table.games as f64 / table.samples as f64;
    let chance = 1.0 / table.members.len() as f64;
    size * size * chance * (f64::from(a == b) - chance)
}

/// The covariance between different tables that play the same deals: the square of all tables'
/// luck in each group of deals, less each table's own square.
struct SharedLuck {
    /// By group of deals and by bot, its luck at all tables.
    totals: Vec<Vec<f64>>,
    own_squares: Sparse,
    scale: f64,
}

impl SharedLuck {
    fn new(bots: usize, tables: &[&TableSums]) -> Option<Self> {
        let groups = deal_groups_used(tables) as f64;
        if groups < 2.0 || tables.len() < 2 {
            return None;
        }
        let mut totals = vec![vec![0.0; bots]; DEAL_GROUPS];
        let (mut own_squares, mut luck) = (Sparse::zero(bots), Vec::new());
        for table in tables {
            luck.clear();
            for (scores, total) in table.deal_groups().zip(&mut totals) {
                let share = scores.iter().sum::<f64>() / table.games as f64;
                for (member, score) in table.members.iter().zip(scores) {
                    let own = score - share * member.score;
                    total[member.bot] += own;
                    luck.push(own);
                }
            }
            own_squares.add_block(table.bots(), |a, b| {
                let by_group = luck.chunks(table.members.len());
                by_group.map(|luck| luck[a] * luck[b]).sum()
            });
        }
        own_squares.compact();
        Some(Self {
            totals,
            own_squares,
            // Bessel's correction, and the first term of the square of Student's t over the normal z.
            scale: groups / (groups - 1.0) * (1.0 + 2.4 / (groups - 1.0)),
        })
    }

    fn variances(&self, weights: &[Lanes]) -> Lanes {
        let own = self.own_squares.quadratic_forms(weights);
        let mut variances = own.map(|square| -self.scale * square);
        for total in &self.totals {
            let luck = less_weighted([0.0; LANES], total, weights);
            add_scaled(&mut variances, self.scale, &luck.map(|luck| luck * luck));
        }
        variances
    }

    fn of_score(&self, bot: usize) -> f64 {
        let squares: f64 = self.totals.iter().map(|total| total[bot].powi(2)).sum();
        self.scale * (squares - self.own_squares.diagonal(bot))
    }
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
