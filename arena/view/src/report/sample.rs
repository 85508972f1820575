//! Which games the page shows.

use anyhow::Result;
use arena_core::end::{End, FaultKind};
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_run::Run;
use arena_stats::Summary;

use crate::replay::Recorded;

/// The first forfeit is shown for this many bots.
const MAX_FORFEITS: usize = 4;

pub struct Pick {
    /// Why it is shown.
    pub title: &'static str,
    pub game: Recorded,
}

/// A game that was played to its end, with each seat's rank, from 1.
struct Candidate<'a> {
    record: &'a GameRecord,
    ranks: &'a [usize],
}

impl Candidate<'_> {
    fn winners_rank(&self) -> Option<usize> {
        self.record.winner().map(|seat| self.ranks[seat])
    }

    /// If the bot of this rank won, the stronger the table the greater.
    fn won_by(&self, rank: usize) -> Option<i64> {
        let ranks: usize = self.ranks.iter().sum();
        (self.winners_rank()? == rank).then_some(-(ranks as i64))
    }

    /// By how many ranks the winner was behind the best bot at its table. The runner-up's win has
    /// a title of its own.
    fn upset(&self) -> Option<i64> {
        let gap = self.winners_rank().filter(|&rank| rank > 2)? - self.ranks.iter().min()?;
        (gap > 0).then_some(gap as i64)
    }
}

/// A title, and a game's merit under it if it qualifies. The first game of most merit is shown.
type Category = (&'static str, fn(&Candidate) -> Option<i64>);

const CATEGORIES: [Category; 6] = [
    ("The leader wins", |game| game.won_by(1)),
    ("The runner-up wins", |game| game.won_by(2)),
    ("The biggest upset", |game| game.upset()),
    ("A draw", |game| game.record.winner().is_none().then_some(0)),
    ("The shortest game", |game| {
        Some(-i64::from(game.record.turns))
    }),
    ("The longest game", |game| Some(game.record.turns.into())),
];

/// The games that were asked for, then a game of each category, then some forfeits. None is listed
/// twice.
pub fn choose(run: &Run, summary: &Summary, asked_for: Vec<Recorded>) -> Result<Vec<Pick>> {
    let mut jury = Jury::new(run, summary);
    let mut games = run.games()?;
    while let Some((scheduled, record)) = games.read()? {
        jury.consider(scheduled, record);
    }
    let titled = |title| move |game| Pick { title, game };
    let best = CATEGORIES.iter().zip(jury.best);
    let best = best.filter_map(|((title, _), best)| Some(titled(title)(best?.1)));
    let all = asked_for.into_iter().map(titled("On request")).chain(best);
    let mut picks: Vec<Pick> = Vec::new();
    for pick in all.chain(jury.forfeits.into_iter().map(titled("A forfeit"))) {
        if picks
            .iter()
            .all(|other| other.game.scheduled.id != pick.game.scheduled.id)
        {
            picks.push(pick);
        }
    }
    Ok(picks)
}

struct Jury {
    /// By bot.
    ranks: Vec<usize>,
    seat_ranks: Vec<usize>,
    /// By category, with its merit.
    best: [Option<(i64, Recorded)>; CATEGORIES.len()],
    forfeits: Vec<Recorded>,
}

impl Jury {
    fn new(run: &Run, summary: &Summary) -> Self {
        let rank = |name: &str| {
            let line = summary.standings.iter().find(|line| line.bot == name);
            line.and_then(|line| line.rank).unwrap_or_default()
        };
        Self {
            ranks: run
                .manifest
                .bots
                .iter()
                .map(|bot| rank(&bot.name))
                .collect(),
            seat_ranks: Vec::new(),
            best: Default::default(),
            forfeits: Vec::new(),
        }
    }

    fn consider(&mut self, scheduled: &ScheduledGame, record: &GameRecord) {
        match record.end {
            End::Rule(_) => self.consider_finished(scheduled, record),
            End::Forfeit(FaultKind::Disqualified) => {}
            End::Forfeit(_) => self.consider_forfeit(scheduled, record),
        }
    }

    fn consider_finished(&mut self, scheduled: &ScheduledGame, record: &GameRecord) {
        self.seat_ranks.clear();
        self.seat_ranks
            .extend(scheduled.bots.iter().map(|&bot| self.ranks[bot]));
        let ranks = &self.seat_ranks;
        for ((_, merit), best) in CATEGORIES.iter().zip(&mut self.best) {
            let merit = merit(&Candidate { record, ranks });
            if merit > best.as_ref().map(|(merit, _)| *merit) {
                *best = merit.map(|merit| (merit, Recorded::new(scheduled, record)));
            }
        }
    }

    fn consider_forfeit(&mut self, scheduled: &ScheduledGame, record: &GameRecord) {
        let culprit = |scheduled: &ScheduledGame, record: &GameRecord| {
            record.at_fault.map(|s| scheduled.bots[s])
        };
        let is_by_other = |shown: &Recorded| {
            culprit(&shown.scheduled, &shown.record) != culprit(scheduled, record)
        };
        if self.forfeits.len() < MAX_FORFEITS && self.forfeits.iter().all(is_by_other) {
            self.forfeits.push(Recorded::new(scheduled, record));
        }
    }
}
