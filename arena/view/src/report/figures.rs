//! What one pass over a run's record gives.

use anyhow::{Result, ensure};
use arena_engine::format::FormatResults;
use arena_engine::tournament::{RepeatFinder, Repeats, Scorer};
use arena_run::Run;
use arena_stats::Summary;

use super::convergence::{Checkpoints, Course};

pub struct Figures {
    pub summary: Summary,
    pub courses: Vec<Course>,
    pub repeats: Vec<Repeats>,
    pub format: Option<FormatResults>,
    /// One more than the highest deal that was played.
    pub deals: u64,
}

impl Figures {
    pub fn of(run: &Run, has_chance: bool) -> Result<Self> {
        let (mut scorer, mut checkpoints) = (Scorer::new(&run.manifest), Checkpoints::default());
        let (mut games, mut repeats, mut deals) = (run.games()?, RepeatFinder::default(), 0);
        while let Some((scheduled, record)) = games.read()? {
            checkpoints.add(&scorer.tally, scheduled, record);
            scorer.add(scheduled, record);
            if !has_chance {
                repeats.add(scheduled, record);
            }
            deals = deals.max(scheduled.deal + 1);
        }
        let summary = scorer.summary(&run.manifest, &run.thinking());
        let path = run.path.display();
        ensure!(summary.games > 0, "{path} has no recorded game");
        Ok(Self {
            courses: checkpoints.courses(&summary),
            repeats: repeats.finish(),
            summary,
            format: FormatResults::read(run)?,
            deals,
        })
    }
}
