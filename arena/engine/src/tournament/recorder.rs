//! Enters a run's games, in order, in its files and its tally.

use anyhow::Result;
use arena_core::end::{Fault, FaultKind};
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_run::Folder;
use arena_run::{FaultRow, Manifest, Writer};
use arena_stats::Summary;

use super::scorer::Scorer;

pub struct Recorder<'a> {
    pub manifest: &'a Manifest,
    pub writer: Writer,
    pub scorer: Scorer,
}

impl Recorder<'_> {
    /// The forfeit that stands for a game if one of its bots is disqualified, played or not.
    pub fn walkover(&self, scheduled: &ScheduledGame) -> Option<GameRecord> {
        let is_out = |&bot: &usize| u32::from(self.scorer.conduct[bot].is_disqualified);
        let out = scheduled
            .bots
            .iter()
            .rev()
            .fold(0, |seats, bot| seats << 1 | is_out(bot));
        (out != 0).then(|| {
            let mut record = GameRecord::unplayed(scheduled.bots.len());
            record.forfeit(out, FaultKind::Disqualified);
            record
        })
    }

    /// Enters a game, after its faults, and gives the bot that it disqualifies, if any.
    pub fn enter(
        &mut self,
        scheduled: &ScheduledGame,
        record: &GameRecord,
    ) -> Result<Option<usize>> {
        let disqualified = self.scorer.add(scheduled, record);
        if let Some(bot) = disqualified {
            let (name, conduct) = (&self.manifest.bots[bot].name, self.scorer.conduct[bot]);
            let (faults, games) = (conduct.faults, conduct.games);
            let message =
                format!("{faults} faults in {games} games; it forfeits all its later games");
            let fault = Fault::new(FaultKind::Disqualified, message);
            self.writer
                .add_fault(&FaultRow::new(scheduled.id, name, &fault, true));
        }
        self.writer.add_game(scheduled, record)?;
        Ok(disqualified)
    }
}

/// Writes `standings.csv` and `pairings.csv`.
pub fn save_summary(folder: &Folder, summary: &Summary) -> Result<()> {
    let (mut standings, mut pairings) = (Vec::new(), Vec::new());
    summary.write_standings(&mut standings)?;
    summary.write_pairings(&mut pairings)?;
    folder.save_standings(&standings, &pairings)
}
