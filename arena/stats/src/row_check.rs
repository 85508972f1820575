//! How the rows of a run's `games.csv` differ from the games that the run planned.

use serde::Serialize;

/// Counts of games. The first field aside, they are all 0 for a run that is finished and intact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct RowCheck {
    pub planned: u64,
    /// Not played yet.
    pub unplayed: u64,
    /// Played, but with no row.
    pub missing: u64,
    /// Rows that repeat an earlier row's `game_id`, and were left out.
    pub repeated: u64,
    /// Rows beyond the number of games that were planned.
    pub extra: u64,
}

impl RowCheck {
    pub fn is_sound(&self) -> bool {
        [self.unplayed, self.missing, self.repeated, self.extra] == [0; 4]
    }

    /// A sentence for each thing that is wrong. `run` names the run, and is safe to print.
    pub fn sentences(&self, run: &str) -> Vec<String> {
        let Self {
            planned,
            unplayed,
            missing,
            repeated,
            extra,
        } = *self;
        let played = planned - unplayed;
        let all = [
            (
                unplayed,
                format!(
                    "{run} is unfinished: it holds {played} of the {planned} games that were planned, so these figures may change."
                ),
            ),
            (
                missing,
                format!(
                    "Rows are missing from the games.csv of {run}: it has {} of the {played} games that were played, so these figures may be wrong. The command that made the run writes them again.",
                    played - missing
                ),
            ),
            (
                repeated,
                format!(
                    "In the games.csv of {run}, {repeated} rows are duplicates: they repeat the game_id of an earlier row. Each game counts once."
                ),
            ),
            (
                extra,
                format!(
                    "The games.csv of {run} has {extra} more rows than the {planned} games that were planned. They all count."
                ),
            ),
        ];
        let wrong = all.into_iter().filter(|&(count, _)| count > 0);
        wrong.map(|(_, sentence)| sentence).collect()
    }
}
