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
mod progress;
mod rating;
mod read;
mod row;
mod row_check;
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
pub use display::{Column, signed, write_table};
pub use estimate::{Estimate, Interval, Moments};
pub use lengths::{Bin, Lengths};
pub use luck::{LuckSums, Scores};
pub use pairing::Pairing;
pub use progress::Progress;
pub use read::{Columns, FileCounts, ReadError, Results, ResultsFile, read_results};
pub use row::Row;
pub use row_check::RowCheck;
pub use seats::SeatScore;
pub use sprt::{Model, Sprt, Verdict};
pub use standing::Standing;
pub use summary::Summary;
pub use tally::Tally;
