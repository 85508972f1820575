//! What one pass over a run's record gives.

use anyhow::{Result, ensure};
use arena_engine::format::FormatResults;
use arena_engine::tournament::Scorer;
use arena_run::Run;
use arena_stats::Summary;

use super::convergence::{Checkpoints, Course};

pub struct Figures {
    pub summary: Summary,
    pub courses: Vec<Course>,
    pub format: Option<FormatResults>,
    /// One more than the highest deal that was played.
    pub deals: u64,
}

impl Figures {
    pub fn of(run: &Run) -> Result<Self> {
        let (mut scorer, mut checkpoints) = (Scorer::new(&run.manifest), Checkpoints::default());
        let (mut games, mut deals) = (run.games()?, 0);
        while let Some((scheduled, record)) = games.read()? {
            checkpoints.reach(scheduled.deal, &scorer.tally);
            scorer.add(scheduled, record);
            checkpoints.add(scheduled, record, scorer.was_repeat);
            deals = deals.max(scheduled.deal + 1);
        }
        let summary = scorer.summary(&run.manifest, &run.thinking());
        let path = run.path.display();
        ensure!(summary.games > 0, "{path} has no recorded game");
        Ok(Self {
            courses: checkpoints.courses(&summary),
            summary,
            format: FormatResults::read(run)?,
            deals,
        })
    }
}
