//! Takes the workers' jobs in order, and passes their games to the ledger.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use anyhow::Result;

use super::Until;
use super::dispatch::Dispatcher;
use super::ledger::Ledger;
use super::repeats::RepeatFinder;
use super::worker::Played;
use crate::referee::Thinking;
use crate::run::{Entry, FaultRow, Placing};

pub struct Scribe<'a> {
    pub ledger: Ledger<'a>,
    pub dispatcher: &'a Dispatcher,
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
        let name = |bot: usize| &self.ledger.manifest.bots[bot].name;
        for (&bot, &thinking) in played.table.bots.iter().zip(&played.thinking) {
            *self.thinking.entry(name(bot).clone()).or_default() += thinking;
        }
        let (mut placing, mut entry) = (Placing::default(), Entry::default());
        let mut reports = played.reports.iter().peekable();
        let mut flow = ControlFlow::Continue(());
        for game in played.table.games.clone() {
            played.table.place(game, &mut placing);
            if let Some(walkover) = self.ledger.walkover(&placing) {
                entry = walkover;
            } else {
                let decoded = entry.decode(played.entries.get(game), placing.bots.len());
                decoded.expect("a worker gives an entry for each game of bots that may play");
                while let Some(report) = reports.next_if(|report| report.game == game) {
                    let bot = &self.ledger.manifest.bots[report.bot].name;
                    let row = FaultRow::new(placing.id, bot, &report.fault, report.forfeit);
                    self.ledger.writer.add_fault(&row);
                }
            }
            flow = self.write_game(&placing, &entry)?;
            if flow.is_break() {
                break;
            }
        }
        self.ledger.writer.flush()?;
        self.dispatcher.set_written(self.written);
        Ok(flow)
    }

    fn write_game(&mut self, placing: &Placing, entry: &Entry) -> Result<ControlFlow<()>> {
        if let Some(bot) = self.ledger.enter(placing, entry)? {
            self.dispatcher.disqualify(bot);
        }
        self.written += 1;
        if let Some(repeats) = &mut self.repeats {
            repeats.add(placing, entry);
        }
        Ok((self.until)(self.ledger.manifest, placing, entry))
    }
}
