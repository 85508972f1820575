//! Enters a run's games, in order, in its files and its tally.

use anyhow::Result;

use super::scorer::Scorer;
use crate::end::FaultKind;
use crate::run::{Entry, FaultRow, Manifest, Placing, Writer};
use crate::seat::Fault;

pub struct Ledger<'a> {
    pub manifest: &'a Manifest,
    pub writer: Writer,
    pub scorer: Scorer,
}

impl Ledger<'_> {
    /// The forfeit that stands for a game if one of its bots is disqualified, played or not.
    pub fn walkover(&self, placing: &Placing) -> Option<Entry> {
        let is_out = |&bot: &usize| u32::from(self.scorer.conduct[bot].is_disqualified);
        let out = placing
            .bots
            .iter()
            .rev()
            .fold(0, |seats, bot| seats << 1 | is_out(bot));
        (out != 0).then(|| {
            let mut entry = Entry::unplayed(placing.bots.len());
            entry.forfeit(out, FaultKind::Disqualified);
            entry
        })
    }

    /// Enters a game, after its faults, and gives the bot that it disqualifies, if any.
    pub fn enter(&mut self, placing: &Placing, entry: &Entry) -> Result<Option<usize>> {
        let disqualified = self.scorer.add(placing, entry);
        if let Some(bot) = disqualified {
            let (name, conduct) = (&self.manifest.bots[bot].name, self.scorer.conduct[bot]);
            let (faults, games) = (conduct.faults, conduct.games);
            let message =
                format!("{faults} faults in {games} games; it forfeits all its later games");
            let fault = Fault::new(FaultKind::Disqualified, message);
            self.writer
                .add_fault(&FaultRow::new(placing.id, name, &fault, true));
        }
        self.writer.add_game(placing, entry)?;
        Ok(disqualified)
    }
}
