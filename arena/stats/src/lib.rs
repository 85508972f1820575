//! From results to standings, ratings and verdicts. `docs/statistics.md` gives the methods.
//!
//! Rows stream into a [`Tally`], which keeps sums for each table of bots. A [`Summary`] is the
//! plain data drawn from those sums, and [`Sprt`] is the sequential test.

#![allow(missing_docs)]

mod adjusted;
mod comparison;
mod display;
mod estimate;
mod export;
mod graph;
mod lengths;
mod luck;
mod matrix;
mod notes;
mod pairing;
mod rating;
mod read;
mod seats;
mod sprt;
mod standing;
mod summary;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod uncertainty;

pub use comparison::{Comparison, Finding};
pub use display::{Column, write_table};
pub use estimate::Interval;
pub use lengths::{Bin, Lengths};
pub use luck::{LuckSums, Scores};
pub use pairing::Pairing;
pub use read::{ResultsFile, read_results};
pub use seats::SeatScore;
pub use sprt::{Model, Sprt, Verdict};
pub use standing::Standing;
pub use summary::Summary;
pub use tally::{Row, Tally};
