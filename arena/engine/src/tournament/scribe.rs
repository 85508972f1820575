//! Takes the workers' jobs in order, and passes their games to the recorder.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use anyhow::Result;
use arena_core::limits::ThinkTime;
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_run::FaultRow;

use super::Until;
use super::dispatch::Dispatcher;
use super::recorder::Recorder;
use super::repeats::RepeatFinder;
use super::worker::Played;

pub struct Scribe<'a> {
    pub recorder: Recorder<'a>,
    pub dispatcher: &'a Dispatcher,
    pub repeats: Option<RepeatFinder>,
    pub until: Until<'a>,
    /// By bot's name.
    pub thinking: BTreeMap<String, ThinkTime>,
    /// The games written in this call.
    pub written: u64,
}

impl Scribe<'_> {
    /// Writes the job whose turn it is. Breaks once `until` has had enough.
    pub fn write(&mut self, played: &Played) -> Result<ControlFlow<()>> {
        let name = |bot: usize| &self.recorder.manifest.bots[bot].name;
        for (&bot, &thinking) in played.block.bots.iter().zip(&played.thinking) {
            *self.thinking.entry(name(bot).clone()).or_default() += thinking;
        }
        let (mut scheduled, mut record) = (ScheduledGame::default(), GameRecord::default());
        let mut reports = played.reports.iter().peekable();
        let mut flow = ControlFlow::Continue(());
        for game in played.block.games.clone() {
            played.block.place(game, &mut scheduled);
            if let Some(walkover) = self.recorder.walkover(&scheduled) {
                record = walkover;
            } else {
                let decoded = record.decode(played.records.get(game), scheduled.bots.len());
                decoded.expect("a worker gives an entry for each game of bots that may play");
                while let Some(report) = reports.next_if(|report| report.game == game) {
                    let bot = &self.recorder.manifest.bots[report.bot].name;
                    let row = FaultRow::new(scheduled.id, bot, &report.fault, report.forfeit);
                    self.recorder.writer.add_fault(&row);
                }
            }
            flow = self.write_game(&scheduled, &record)?;
            if flow.is_break() {
                break;
            }
        }
        self.recorder.writer.flush()?;
        self.dispatcher.set_written(self.written);
        Ok(flow)
    }

    fn write_game(
        &mut self,
        scheduled: &ScheduledGame,
        record: &GameRecord,
    ) -> Result<ControlFlow<()>> {
        if let Some(bot) = self.recorder.enter(scheduled, record)? {
            self.dispatcher.disqualify(bot);
        }
        self.written += 1;
        if let Some(repeats) = &mut self.repeats {
            repeats.add(scheduled, record);
        }
        Ok((self.until)(self.recorder.manifest, scheduled, record))
    }
}
