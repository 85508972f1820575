//! Takes the workers' games in order, and writes and counts them.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use anyhow::Result;

use super::Until;
use super::dispatch::Dispatcher;
use super::repeats::RepeatFinder;
use super::scorer::Scorer;
use super::worker::Played;
use crate::end::FaultKind;
use crate::referee::Thinking;
use crate::run::{Entry, FaultRow, Manifest, Placing, Writer};
use crate::seat::Fault;

pub struct Scribe<'a> {
    pub manifest: &'a Manifest,
    pub dispatcher: &'a Dispatcher,
    pub writer: Writer,
    pub scorer: Scorer,
    pub repeats: Option<RepeatFinder>,
    pub until: Until<'a>,
    /// By bot's name.
    pub thinking: BTreeMap<String, Thinking>,
    /// The games written in this call.
    pub written: u64,
}

impl Scribe<'_> {
    /// Writes the job whose turn it is. Breaks once `until` has had enough.
    pub fn write(&mut self, played: &Played) -> Result<ControlFlow<()>> {
        let name = |bot: usize| &self.manifest.bots[bot].name;
        for (&bot, &thinking) in played.table.bots.iter().zip(&played.thinking) {
            *self.thinking.entry(name(bot).clone()).or_default() += thinking;
        }
        let seats = played.table.bots.len();
        let (mut placing, mut entry) = (Placing::default(), Entry::default());
        let mut reports = played.reports.iter().peekable();
        let mut flow = ControlFlow::Continue(());
        for game in played.table.games.clone() {
            played.table.place(game, &mut placing);
            let out = self.dispatcher.disqualified_seats(&placing.bots);
            if out == 0 {
                let decoded = entry.decode(played.entries.get(game), seats);
                decoded.expect("a worker gives an entry for each game of bots that may play");
                while let Some(report) = reports.next_if(|report| report.game == game) {
                    let row =
                        FaultRow::new(placing.id, name(report.bot), &report.fault, report.forfeit);
                    self.writer.add_fault(&row);
                }
            } else {
                entry = Entry::unplayed(seats);
                entry.forfeit(out, FaultKind::Disqualified);
            }
            flow = self.write_game(&placing, &entry)?;
            if flow.is_break() {
                break;
            }
        }
        self.writer.flush()?;
        self.dispatcher.set_written(self.written);
        Ok(flow)
    }

    fn write_game(&mut self, placing: &Placing, entry: &Entry) -> Result<ControlFlow<()>> {
        if let Some(bot) = self.scorer.add(placing, entry) {
            self.dispatcher.disqualify(bot);
            let conduct = self.scorer.conduct[bot];
            let message = format!(
                "{} faults in {} games; it forfeits all its later games",
                conduct.faults, conduct.games
            );
            let (name, fault) = (
                &self.manifest.bots[bot].name,
                Fault::new(FaultKind::Disqualified, message),
            );
            self.writer
                .add_fault(&FaultRow::new(placing.id, name, &fault, true));
        }
        self.writer.add_game(placing, entry)?;
        self.written += 1;
        if let Some(repeats) = &mut self.repeats {
            repeats.add(placing, entry);
        }
        Ok((self.until)(&self.scorer.tally, placing, entry))
    }
}
