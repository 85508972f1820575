//! Seat advantage: what each seat scores, whoever sits in it.

use crate::estimate::{Interval, Moments};

/// What one seat scored in the games that were played to their end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeatScore {
    /// From 1.
    pub seat: usize,
    /// The number of seats in these games. A fair seat scores one over this.
    pub seats: usize,
    pub score: Interval,
}

/// A seat has the same dice in every pairing that plays a deal, so all the games of a deal are
/// one sample here. Deals share this many samples, which bounds the memory.
const DEAL_GROUPS: usize = 1024;

/// Sums for the games with one number of seats.
#[derive(Clone, Debug)]
pub struct SeatSums {
    /// The score of each seat, for one group of deals after another.
    dealt: Vec<f64>,
    /// For each seat, the games that name no deal.
    single: Vec<Moments>,
}

impl SeatSums {
    pub fn new(seats: usize) -> Self {
        Self {
            dealt: vec![0.0; seats * DEAL_GROUPS],
            single: vec![Moments::default(); seats],
        }
    }

    #[inline]
    pub fn add(&mut self, deal: Option<u64>, scores: &[f64]) {
        if let Some(deal) = deal {
            let group = (deal % DEAL_GROUPS as u64) as usize;
            for (sum, score) in self.dealt[group * scores.len()..].iter_mut().zip(scores) {
                *sum += score;
            }
        } else {
            for (moments, &score) in self.single.iter_mut().zip(scores) {
                *moments += Moments::of_sample(score, 1.0);
            }
        }
    }

    /// `copies` is how often a game was played on average.
    pub fn scores(&self, copies: f64) -> impl Iterator<Item = SeatScore> {
        let seats = self.single.len();
        (0..seats).map(move |seat| {
            let mut moments = self.single[seat];
            for group in self.dealt.chunks(seats) {
                let games: f64 = group.iter().sum();
                if games > 0.0 {
                    moments += Moments::of_sample(group[seat], games);
                }
            }
            SeatScore {
                seat: seat + 1,
                seats,
                score: moments.over(copies).estimate().score(),
            }
        })
    }
}
