//! The sums kept for one table: the games among one set of bots, in any seat order.

use std::ops::Range;

use crate::estimate::Moments;
use crate::lengths::LengthSums;
use crate::row::Row;
use crate::sprt::Outcomes;

/// Tables that play the same deals share their luck. To measure how much, each table also sums
/// its scores by the deal's remainder modulo this number.
pub const DEAL_GROUPS: usize = 64;

/// One bot at a table.
#[derive(Clone, Debug, Default)]
pub struct Member {
    pub bot: usize,
    /// How many seats it fills: 1, unless it plays beside copies of itself.
    pub seats: u32,
    pub score: f64,
    pub points: i64,
    pub faults: u64,
    /// Its score in the newest sample.
    newest: f64,
}

/// A deal, and the source whose deals it is numbered among.
pub type DealKey = (u32, u64);

/// A table can be read in the middle of a sample: what is read includes the newest one.
#[derive(Clone, Debug, Default)]
pub struct TableSums {
    /// In the order of their bots' numbers.
    pub members: Box<[Member]>,
    pub games: u64,
    /// The games that repeat an earlier one.
    pub repeats: u64,
    pub games_with_points: u64,
    pub samples: u64,
    pub lengths: LengthSums,
    /// For each two members, the product of their scores, summed over all samples but the newest.
    products: Box<[f64]>,
    /// The members' scores, for one group of deals after another.
    by_deal: Vec<f64>,
    /// With two members, the first one's results in all samples but the newest.
    outcomes: Outcomes,
    newest_deal: Option<DealKey>,
    newest_games: u64,
}

impl TableSums {
    /// `bots` is sorted, and names a bot once for each seat that it fills.
    pub fn new(bots: &[usize]) -> Self {
        let member = |copies: &[usize]| Member {
            bot: copies[0],
            seats: copies.len() as u32,
            ..Member::default()
        };
        let members: Box<[_]> = bots.chunk_by(|a, b| a == b).map(member).collect();
        Self {
            products: vec![0.0; members.len().pow(2)].into(),
            members,
            ..Self::default()
        }
    }

    pub fn distinct_games(&self) -> u64 {
        self.games
            .saturating_sub(self.repeats)
            .max(self.games.min(1))
    }

    /// How often a game was played on average: 1, unless there are repeats. The games weigh as
    /// evidence only their number over this.
    pub fn copies(&self) -> f64 {
        self.games.max(1) as f64 / self.distinct_games().max(1) as f64
    }

    /// Whether a later deal has been seen, so that this deal's sample may be closed already.
    #[inline]
    pub fn is_past(&self, deal: DealKey) -> bool {
        self.newest_deal.is_some_and(|newest| deal < newest)
    }

    #[inline]
    pub fn add(&mut self, row: &Row, deal: Option<DealKey>) {
        if deal.is_none() || deal != self.newest_deal {
            self.start_sample(deal);
        }
        self.games += 1;
        self.newest_games += 1;
        let was_played = row.was_played();
        let group = row.deal.map(|deal| self.deal_group(deal));
        let mut group = group.and_then(|cells| self.by_deal.get_mut(cells));
        for (seat, (&bot, &score)) in row.bots.iter().zip(row.scores).enumerate() {
            let place = self.members.partition_point(|member| member.bot < bot);
            let member = &mut self.members[place];
            member.score += score;
            member.newest += score;
            member.points += row.points.map_or(0, |points| points[seat].into());
            member.faults += u64::from(was_played && row.at_fault == Some(seat));
            if let Some(group) = &mut group {
                group[place] += score;
            }
        }
        self.games_with_points += u64::from(was_played && row.points.is_some());
        if let Some(turns) = row.turns.filter(|_| was_played) {
            self.lengths += LengthSums::of_game(turns);
        }
    }

    /// Makes room to sum the scores of this deal's group, and gives the number of new cells.
    #[inline]
    pub fn follow_deal(&mut self, deal: u64) -> usize {
        let added = self.deal_group(deal).end.saturating_sub(self.by_deal.len());
        if added > 0 {
            self.by_deal.resize(self.by_deal.len() + added, 0.0);
        }
        added
    }

    pub fn forget_deals(&mut self) {
        self.by_deal = Vec::new();
    }

    /// The members' scores in each group of deals. Trailing groups with no game are left out.
    pub fn deal_groups(&self) -> impl Iterator<Item = &[f64]> {
        self.by_deal.chunks(self.members.len())
    }

    /// Where the scores of this deal's group belong in `by_deal`.
    #[inline]
    fn deal_group(&self, deal: u64) -> Range<usize> {
        let start = (deal % DEAL_GROUPS as u64) as usize * self.members.len();
        start..start + self.members.len()
    }

    #[inline]
    fn start_sample(&mut self, deal: Option<DealKey>) {
        let mut products = self.products.iter_mut();
        for first in &self.members {
            for (second, product) in self.members.iter().zip(&mut products) {
                *product += first.newest * second.newest;
            }
        }
        if let Some(score) = self.newest_outcome() {
            self.outcomes.add(score, self.newest_games);
        }
        for member in &mut self.members {
            member.newest = 0.0;
        }
        self.samples += 1;
        self.newest_deal = deal;
        self.newest_games = 0;
    }

    /// The first member's mean score in the newest sample, if two bots share the seats evenly.
    #[inline]
    fn newest_outcome(&self) -> Option<f64> {
        let counts = self.is_duel() && self.newest_games > 0;
        counts.then(|| self.members[0].newest / self.newest_games as f64)
    }

    #[inline]
    fn is_duel(&self) -> bool {
        matches!(&*self.members, [a, b] if a.seats == b.seats)
    }

    /// The first member's results, if two bots share the seats evenly.
    pub fn outcomes(&self) -> Option<Outcomes> {
        let score = self.newest_outcome()?;
        let mut outcomes = self.outcomes.clone();
        outcomes.add(score, self.newest_games);
        Some(outcomes)
    }

    /// The sum over the samples of the product of two members' scores.
    pub fn product(&self, a: usize, b: usize) -> f64 {
        self.products[a * self.members.len() + b] + self.members[a].newest * self.members[b].newest
    }

    /// Member `a`'s share of what `a` and `b` won between them, seat for seat.
    pub fn head_to_head(&self, a: usize, b: usize) -> Moments {
        let (first, second) = (&self.members[a], &self.members[b]);
        let mean_seats = f64::from(first.seats + second.seats) / 2.0;
        let [x, y] = [first, second].map(|member| mean_seats / f64::from(member.seats));
        let aa = x * x * self.product(a, a);
        let ab = x * y * self.product(a, b);
        let bb = y * y * self.product(b, b);
        Moments {
            samples: self.samples as f64,
            won: x * first.score,
            weight: x * first.score + y * second.score,
            won_squared: aa,
            won_by_weight: aa + ab,
            weight_squared: aa + 2.0 * ab + bb,
        }
        .over(self.copies())
    }

    /// A member's share of all that was won.
    pub fn share(&self, place: usize) -> Moments {
        let places = 0..self.members.len();
        let by_games = |a| places.clone().map(|b| self.product(a, b)).sum::<f64>();
        Moments {
            samples: self.samples as f64,
            won: self.members[place].score,
            weight: self.games as f64,
            won_squared: self.product(place, place),
            won_by_weight: by_games(place),
            weight_squared: places.clone().map(by_games).sum(),
        }
        .over(self.copies())
    }

    pub fn bots(&self) -> impl Iterator<Item = usize> + Clone {
        self.members.iter().map(|member| member.bot)
    }

    /// The share of the win that each member can expect, from the bots' strengths in logits.
    pub fn expected_shares(&self, strengths: &[f64]) -> Vec<f64> {
        let strongest = self.bots().map(|bot| strengths[bot]);
        let strongest = strongest.fold(f64::MIN, f64::max);
        let odds = |m: &Member| f64::from(m.seats) * libm::exp(strengths[m.bot] - strongest);
        let mut shares: Vec<_> = self.members.iter().map(odds).collect();
        let total: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        shares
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
