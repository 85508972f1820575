//! Takes the pool's games in order: writes them, shows them to the format, and asks it what comes next.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use arena_core::limits::ThinkTime;
use arena_core::plan::{ScheduledGame, split_blocks};
use arena_core::record::GameRecord;
use arena_core::text::printable;
use arena_entrants::{Bot, ChangeDetector};
use arena_run::{FaultRow, Folder, Manifest, Run};

use super::conclusion::Conclusion;
use super::opening::Opened;
use super::recorder::{Recorder, save_summary};
use crate::event::{Event, Events};
use crate::format::{FinishedGame, Format};
use crate::pool::{Launchers, Played, Pool};

/// How often think times are saved. A killed run loses at most this much of them.
const SAVE_EVERY: Duration = Duration::from_secs(5);

pub struct Progress<'a> {
    run: Run,
    folder: &'a Folder,
    format: &'a mut dyn Format,
    events: Events<'a>,
    recorder: Recorder<'a>,
    /// By bot.
    changes: Vec<ChangeDetector>,
    /// By bot's name.
    think_times: BTreeMap<String, ThinkTime>,
    /// The games in the folder when this call began, and now.
    stored_games: u64,
    games: u64,
}

impl<'a> Progress<'a> {
    /// `entrants` is a copy of the run's manifest, for the names of its bots.
    pub fn new(
        opened: Opened,
        entrants: &'a Manifest,
        folder: &'a Folder,
        format: &'a mut dyn Format,
        is_sandboxed: &dyn Fn(&Bot) -> bool,
        events: Events<'a>,
    ) -> Self {
        Self {
            think_times: opened.run.thinking(),
            run: opened.run,
            folder,
            format,
            events,
            recorder: Recorder {
                manifest: entrants,
                writer: opened.writer,
                scorer: opened.scorer,
            },
            changes: (entrants.bots.iter())
                .map(|it| ChangeDetector::new(!it.retired && is_sandboxed(&it.bot)))
                .collect(),
            stored_games: opened.played,
            games: opened.played,
        }
    }

    /// Keeps the pool at work until the format has had enough, or the run is stopped.
    pub fn drive(&mut self, pool: &mut Pool) -> Result<()> {
        for (bot, conduct) in self.recorder.scorer.conduct.iter().enumerate() {
            if conduct.is_disqualified {
                pool.disqualify(bot);
            }
        }
        let games_before = self.games;
        while self.games < self.run.manifest.total_games() && !pool.is_stopped() {
            pool.add(split_blocks(&self.run.manifest.blocks, self.games).1);
            self.collect(pool, games_before)?;
            let blocks = self.format.plan(&self.run.manifest, self.games);
            if blocks != self.run.manifest.blocks {
                self.run.manifest.blocks = blocks;
                self.folder.save_manifest(&self.run.manifest)?;
            }
        }
        Ok(())
    }

    /// Has each bot whose files were edited play on from the copy of its build, and says whether
    /// the run can now go on. No game that may have seen an edit has been written.
    pub fn switch_to_copies(&mut self, launchers: &mut Launchers) -> bool {
        let (bots, mut has_switched) = (self.recorder.manifest.bots.iter(), false);
        for ((entrant, changes), launcher) in bots.zip(&mut self.changes).zip(&mut launchers.by_bot)
        {
            let Some(launcher) = launcher
                .as_mut()
                .filter(|_| changes.has_changed(&entrant.bot))
            else {
                continue;
            };
            let copy = changes.watch_copy(&entrant.bot);
            let copy = copy.map(|copy| launcher.for_copy(&copy));
            let Some(copy) = copy.filter(|copy| copy.probe().is_ok()) else {
                return false;
            };
            (*launcher, has_switched) = (Arc::new(copy), true);
            let name = &entrant.name;
            (self.events)(Event::Warning {
                message: format!(
                    "{name} was edited during the run, and plays on as it was at the start"
                ),
            });
        }
        has_switched
    }

    /// Writes games until all that are planned are in, the format is decided, or the run is stopped.
    fn collect(&mut self, pool: &mut Pool, games_before: u64) -> Result<()> {
        let (planned, mut failure) = (self.run.manifest.total_games(), Ok(()));
        let (mut reported, mut saved) = (0, Instant::now());
        while !pool.is_idle() && !self.format.is_decided() {
            match pool.wait() {
                Ok(false) if pool.is_stopped() => break,
                Ok(_) => {}
                // The other workers may still send in games that they had finished.
                Err(error) => {
                    pool.stop();
                    failure = failure.and(Err(error));
                }
            }
            while let Some(played) = pool.take_next().filter(|_| !self.format.is_decided()) {
                self.write(&played, pool)?;
            }
            let played = if self.format.is_decided() {
                self.games
            } else {
                games_before + pool.received()
            };
            if std::mem::replace(&mut reported, played) != played {
                (self.events)(Event::Progress { played, planned });
            }
            if saved.elapsed() > SAVE_EVERY {
                self.folder.save_thinking(&self.think_times)?;
                saved = Instant::now();
            }
        }
        failure
    }

    fn write(&mut self, played: &Played, pool: &Pool) -> Result<()> {
        let (block, entrants) = (&played.block, &self.recorder.manifest.bots);
        for &bot in &block.bots {
            ensure!(
                !self.changes[bot].has_changed(&entrants[bot].bot),
                "{} changed during the run; if the run goes on, the new build enters as a bot of its own",
                printable(&entrants[bot].bot.argument)
            );
        }
        for (&bot, &think_time) in block.bots.iter().zip(&played.think_times) {
            *self
                .think_times
                .entry(entrants[bot].name.clone())
                .or_default() += think_time;
        }
        let (mut scheduled, mut record) = (ScheduledGame::default(), GameRecord::default());
        let (mut scores, games_before) = (vec![0.0; block.bots.len()], self.games);
        let mut faults = played.faults.iter().peekable();
        for game in block.games.clone() {
            block.place(game, &mut scheduled);
            let mut luck = None;
            if let Some(walkover) = self.recorder.walkover(&scheduled) {
                record = walkover;
            } else {
                let decoded = record.decode(played.records.get(game), scheduled.bots.len());
                decoded.expect("a worker records each game of bots that are not disqualified");
                luck = played.luck_in(game);
                while let Some(fault) = faults.next_if(|fault| fault.game == game) {
                    self.write_fault(FaultRow::new(
                        scheduled.id,
                        &entrants[fault.bot].name,
                        &fault.fault,
                        fault.forfeit,
                    ));
                }
            }
            if let Some(bot) = self.recorder.enter(&scheduled, &record)? {
                pool.disqualify(bot);
                (self.events)(Event::Disqualified {
                    game_id: scheduled.id,
                    bot: entrants[bot].name.clone(),
                });
            }
            self.games += 1;
            for (seat, index) in block.seating(game).enumerate() {
                scores[index] += record.score(seat);
            }
            self.format.observe(&FinishedGame {
                scheduled: &scheduled,
                record: &record,
                luck,
                is_repeat: self.recorder.scorer.was_repeat,
            });
            if self.format.is_decided() {
                break;
            }
        }
        self.recorder.writer.flush()?;
        (self.events)(Event::Games {
            bots: block
                .bots
                .iter()
                .map(|&bot| entrants[bot].name.clone())
                .collect(),
            scores,
            first_game_id: block.first_id,
            games: self.games - games_before,
        });
        Ok(())
    }

    fn write_fault(&mut self, row: FaultRow) {
        self.recorder.writer.add_fault(&row);
        let FaultRow {
            game_id,
            bot,
            kind,
            forfeit,
            message,
        } = row;
        (self.events)(Event::Fault {
            game_id,
            bot,
            kind,
            forfeit,
            message,
        });
    }

    /// Writes the files that sum the run up, unless `played` is an error.
    pub fn conclude(mut self, played: Result<()>, elapsed: Duration) -> Conclusion {
        let (manifest, folder) = (&self.run.manifest, self.folder);
        let summary = self.recorder.scorer.summary(manifest, &self.think_times);
        let format_results = self.format.results(manifest);
        let saved = played.and_then(|()| {
            folder.save_thinking(&self.think_times)?;
            format_results
                .iter()
                .try_for_each(|results| results.save(folder))?;
            save_summary(folder, &summary)
        });
        for message in self
            .format
            .warning()
            .into_iter()
            .chain(folder.take_warnings())
        {
            (self.events)(Event::Warning { message });
        }
        let planned = manifest.total_games();
        let conclusion = Conclusion {
            run: self.run,
            summary,
            format_results,
            elapsed,
            games: self.games,
            new_games: self.games - self.stored_games,
            error: saved.err(),
        };
        (self.events)(Event::Ended {
            played: self.games,
            planned,
            finished: conclusion.is_finished(),
        });
        conclusion
    }
}
