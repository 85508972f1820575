//! Follows a run's games in order: the tally, and who is disqualified.
//!
//! Disqualification depends only on the games before, so it is the same on any number of threads,
//! and after a resume.

use std::collections::BTreeMap;

use arena_core::end::{End, FaultKind};
use arena_core::limits::ThinkTime;
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_run::{Disqualification, Manifest, options_in_play};
use arena_stats::{Row, Summary, Tally};

use super::repeats::RepeatFinder;

#[derive(Clone, Copy, Default)]
pub struct Conduct {
    pub games: u64,
    pub faults: u64,
    pub is_disqualified: bool,
}

pub struct Scorer {
    /// It numbers the bots as the run does.
    pub tally: Tally,
    /// By bot.
    pub conduct: Vec<Conduct>,
    /// Whether the last game repeated an earlier one.
    pub was_repeat: bool,
    repeats: Option<RepeatFinder>,
    rule: Disqualification,
    scores: Vec<f64>,
}

impl Scorer {
    pub fn new(manifest: &Manifest) -> Self {
        let mut tally = Tally::new();
        for entrant in &manifest.bots {
            tally.bot(&entrant.name);
        }
        Self {
            tally,
            conduct: vec![Conduct::default(); manifest.bots.len()],
            was_repeat: false,
            repeats: RepeatFinder::of(&manifest.settings),
            rule: manifest.settings.disqualification,
            scores: vec![0.0; manifest.settings.seats],
        }
    }

    /// Counts a game, and gives the bot that it disqualifies, if any.
    pub fn add(&mut self, scheduled: &ScheduledGame, record: &GameRecord) -> Option<usize> {
        for (seat, score) in self.scores.iter_mut().enumerate() {
            *score = record.score(seat);
        }
        self.tally.add(&Row {
            deal: Some(scheduled.deal),
            bots: &scheduled.bots,
            scores: &self.scores,
            points: Some(&record.points),
            turns: Some(record.turns),
            end: Some(record.end),
            at_fault: record.at_fault,
        });
        let repeats = self.repeats.as_mut();
        self.was_repeat = repeats.is_some_and(|all| all.is_repeat(&scheduled.bots, record));
        if self.was_repeat {
            self.tally.mark_repeat(&scheduled.bots);
        }
        if record.end == End::Forfeit(FaultKind::Disqualified) {
            // A shard may have disqualified a bot that the whole run's count would not.
            self.conduct[scheduled.bots[record.at_fault?]].is_disqualified = true;
            return None;
        }
        scheduled
            .bots
            .iter()
            .for_each(|&bot| self.conduct[bot].games += 1);

        let bot = scheduled.bots[record.at_fault?];
        let conduct = &mut self.conduct[bot];
        conduct.faults += 1;
        conduct.is_disqualified = (1..=conduct.faults).contains(&self.rule.faults)
            && 100 * conduct.faults > self.rule.percent * conduct.games;
        conduct.is_disqualified.then(|| {
            self.tally.disqualify(bot);
            bot
        })
    }

    /// The figures so far. `thinking` is by bot's name.
    pub fn summary(
        &mut self,
        manifest: &Manifest,
        thinking: &BTreeMap<String, ThinkTime>,
    ) -> Summary {
        let options = options_in_play(manifest);
        for (bot, entrant) in manifest.bots.iter().enumerate() {
            self.tally.set_options(bot, &options[bot]);
            if entrant.retired {
                self.tally.retire(bot);
            }
            if let Some(thinking) = thinking.get(&entrant.name) {
                self.tally
                    .set_think_time(bot, thinking.time, thinking.decisions);
            }
        }
        self.tally.summary()
    }
}
