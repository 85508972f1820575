//! How far a long job has come.

/// A stage of the work on some results. Each is reported many times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    /// This many games have been read.
    Reading { games: u64 },
    /// This share of the rating is done, from 0 to 1.
    Rating { bots: usize, share: f64 },
}
