//! A run as a call left it.

use std::path::Path;
use std::time::Duration;

use arena_run::Run;
use arena_stats::Summary;
use serde_json::{Value, json};

use crate::format::FormatResults;

/// The state of a run once play has ended.
#[non_exhaustive]
pub struct Conclusion {
    #[doc(hidden)]
    pub run: Run,
    #[doc(hidden)]
    pub summary: Summary,
    #[doc(hidden)]
    pub format_results: Option<FormatResults>,
    #[doc(hidden)]
    pub elapsed: Duration,
    /// How many games the folder holds.
    pub games: u64,
    /// How many of them this call played.
    pub new_games: u64,
    /// What stopped the run, if it was neither its end nor a cancel. The games on disk are kept.
    pub error: Option<anyhow::Error>,
}

impl Conclusion {
    /// The run's folder, which holds `games.csv` and the other files.
    pub fn folder(&self) -> &Path {
        &self.run.path
    }

    /// Whether every game has been played.
    pub fn is_finished(&self) -> bool {
        self.error.is_none() && self.games == self.run.manifest.total_games()
    }

    /// The standings and pairings, as `arena run --json` prints them.
    pub fn to_json(&self) -> Value {
        let mut result = self.summary.to_json();
        if let Some(FormatResults::Rounds(rounds)) = &self.format_results {
            (result["rounds"], result["places"]) = (json!(rounds.rounds), json!(rounds.places));
        }
        result
    }
}
