//! Known values, edge cases, and seeded simulations in which the truth is known.

mod coverage;
mod edges;
mod reference;
mod sequential;

use crate::{Row, Tally};

fn tally_of(bots: usize) -> Tally {
    let mut tally = Tally::new();
    for bot in 0..bots {
        tally.bot(&bot.to_string());
    }
    tally
}

/// Adds a game of two seats, in which the first scores `score`.
fn duel(tally: &mut Tally, deal: Option<u64>, bots: [usize; 2], score: f64) {
    tally.add(&Row {
        deal,
        bots: &bots,
        scores: &[score, 1.0 - score],
        ..Row::default()
    });
}

/// Adds a deal's two mirror games, in which `a` scores these.
fn mirrored(tally: &mut Tally, deal: u64, [a, b]: [usize; 2], scores: [f64; 2]) {
    duel(tally, Some(deal), [a, b], scores[0]);
    duel(tally, Some(deal), [b, a], 1.0 - scores[1]);
}

/// Adds single games in which `a` beats `b`.
fn wins(tally: &mut Tally, [a, b]: [usize; 2], games: u64) {
    (0..games).for_each(|_| duel(tally, None, [a, b], 1.0));
}
