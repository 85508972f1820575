//! The standings as they would have been had the run stopped after fewer deals.

use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_stats::{Interval, Row, Standing, Summary, Tally};

/// With fewer deals, a score says nothing.
const FIRST_CHECKPOINT: u64 = 4;

/// One bot's score after more and more of its games.
pub struct Course {
    pub bot: String,
    pub scores: Vec<(u64, Interval)>,
}

/// For some numbers of deals, each half as large again as the last, a tally of the games on the
/// deals below it. Most games fall in only a few.
#[derive(Default)]
pub struct Checkpoints {
    tallies: Vec<(u64, Tally)>,
    scores: Vec<f64>,
}

impl Checkpoints {
    /// Takes the next game's deal. `so_far` holds all earlier games, and not yet that one.
    pub fn reach(&mut self, deal: u64, so_far: &Tally) {
        // A checkpoint starts when a deal first reaches it, so all earlier games are below it.
        while self.next() <= deal {
            self.tallies.push((self.next(), so_far.clone()));
        }
    }

    pub fn add(&mut self, scheduled: &ScheduledGame, record: &GameRecord, is_repeat: bool) {
        self.scores.clear();
        self.scores
            .extend((0..scheduled.bots.len()).map(|seat| record.score(seat)));
        let row = Row {
            deal: Some(scheduled.deal),
            bots: &scheduled.bots,
            scores: &self.scores,
            ..Row::default()
        };
        let above = self.tallies.iter_mut().rev();
        for (_, tally) in above.take_while(|(deals, _)| scheduled.deal < *deals) {
            tally.add(&row);
            if is_repeat {
                tally.mark_repeat(row.bots);
            }
        }
    }

    fn next(&self) -> u64 {
        self.tallies
            .last()
            .map_or(FIRST_CHECKPOINT, |(deals, _)| deals * 3 / 2)
    }

    /// A course for each bot that is not disqualified, best first. It ends at the bot's standing.
    pub fn courses(self, summary: &Summary) -> Vec<Course> {
        let (disqualified, ranked): (Vec<_>, Vec<_>) =
            summary.standings.iter().partition(|line| line.disqualified);
        let standings = |(_, mut tally): (u64, Tally)| {
            for line in &disqualified {
                let bot = tally.bot(&line.bot);
                tally.disqualify(bot);
            }
            tally.summary().standings
        };
        let earlier: Vec<_> = self.tallies.into_iter().flat_map(standings).collect();
        let course = |last: &Standing| {
            let own = earlier
                .iter()
                .filter(|line| line.bot == last.bot)
                .chain([last]);
            Course {
                bot: last.bot.clone(),
                scores: own.map(|line| (line.games, line.score)).collect(),
            }
        };
        ranked.into_iter().map(course).collect()
    }
}

#[cfg(test)]
mod tests {
    use games::{Random, Rng};

    use super::*;

    /// Three bots' tables one after another, as a run has them, cut to the first `deals` deals.
    fn tallied(deals: u64) -> (Tally, Checkpoints) {
        let (mut tally, mut checkpoints) = (Tally::new(), Checkpoints::default());
        let [a, b, c] = ["a", "b", "c"].map(|name| tally.bot(name));
        for (table, bots) in (0..).zip([[a, b], [a, c], [b, c]]) {
            let mut rng = Rng::from_number(table);
            for deal in 0..deals {
                let mut record = GameRecord::unplayed(2);
                record.winners = 1 << rng.bits(1);
                let scheduled = ScheduledGame {
                    deal,
                    bots: bots.into(),
                    ..ScheduledGame::default()
                };
                checkpoints.reach(deal, &tally);
                checkpoints.add(&scheduled, &record, false);
                let scores = &[record.score(0), record.score(1)];
                tally.add(&Row {
                    deal: Some(deal),
                    bots: &bots,
                    scores,
                    ..Row::default()
                });
            }
        }
        (tally, checkpoints)
    }

    #[test]
    fn each_point_is_the_standing_of_a_shorter_run() {
        let (tally, checkpoints) = tallied(20);
        for course in checkpoints.courses(&tally.summary()) {
            let shorter = [4, 6, 9, 13, 19, 20].map(|deals| {
                let mut lines = tallied(deals).0.summary().standings.into_iter();
                let line = lines.find(|line| line.bot == course.bot).unwrap();
                (line.games, line.score)
            });
            assert_eq!(course.scores, shorter);
        }
    }
}
