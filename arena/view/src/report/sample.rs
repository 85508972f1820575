//! Which games a report shows.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use anyhow::Result;
use arena_core::end::{End, FaultKind};
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_run::Run;
use arena_stats::Summary;
use rustc_hash::FxHashMap;

use crate::replay::Recorded;

/// The general list shows the first forfeit of this many bots.
const MAX_GENERAL_FORFEITS: usize = 4;
/// The losses of all bots together, which bounds the page's size. Each bot has one at least.
const MAX_LOSSES: usize = 130;
const MAX_LOSSES_A_BOT: usize = 3;
/// In a report for one bot's author.
const MAX_AUTHORS_LOSSES: usize = 10;

#[derive(Clone)]
pub struct Pick {
    /// Why it is shown.
    pub title: &'static str,
    pub game: Recorded,
}

pub struct Sample {
    /// The games that were asked for, then a game of each category, then some forfeits.
    pub general: Vec<Pick>,
    /// By bot: its losses, its first forfeit, and the games of its own that were asked for.
    pub by_bot: Vec<Vec<Pick>>,
    /// By loser and winner.
    losses: FxHashMap<(usize, usize), Losses>,
}

struct Losses {
    first_id: u64,
    count: u64,
}

impl Sample {
    /// With an `author`, only that bot's games are chosen.
    pub fn choose(
        run: &Run,
        summary: &Summary,
        asked_for: Vec<Recorded>,
        author: Option<&str>,
    ) -> Result<Self> {
        let mut chooser = Chooser::new(run, summary, author);
        let mut games = run.games()?;
        while let Some((scheduled, record)) = games.read()? {
            chooser.consider(scheduled, record);
        }
        Ok(chooser.finish(&asked_for, author.is_some()))
    }

    /// Every game that is shown, once each.
    pub fn games(&self) -> Vec<&Recorded> {
        let picks = self.general.iter().chain(self.by_bot.iter().flatten());
        let (games, mut seen) = (picks.map(|pick| &pick.game), HashSet::new());
        games
            .filter(|game| seen.insert(game.scheduled.id))
            .collect()
    }

    /// Whether a bot's view offers this game.
    pub fn shows_to(&self, bot: Option<usize>, id: u64) -> bool {
        bot.is_some_and(|bot| self.by_bot[bot].iter().any(|p| p.game.scheduled.id == id))
    }

    /// The id of the first game that one bot lost to another, by the rules or by a fault.
    pub fn first_loss(&self, loser: usize, winner: usize) -> Option<u64> {
        Some(self.losses.get(&(loser, winner))?.first_id)
    }
}

/// A game that was played to its end by bots that are still in the run, with each seat's rank.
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

/// The least comes first: losses to as many opponents as can be, and to the weakest of them, since
/// those have the most to teach. It holds the earlier losses to the winner, and the winner's rank.
type LossOrder = (u64, Reverse<usize>);

/// The games that are best so far for one bot.
#[derive(Default)]
struct BotChoice {
    /// `None` if it is disqualified or retired.
    rank: Option<usize>,
    /// How many losses are wanted. No other game is, if it is 0.
    room: usize,
    losses: Vec<(LossOrder, Recorded)>,
    forfeit: Option<Recorded>,
    /// With the rank of the best bot that it beat there.
    best_win: Option<(usize, Recorded)>,
}

struct Chooser {
    bots: Vec<BotChoice>,
    seat_ranks: Vec<usize>,
    /// By category, with its merit.
    best: [Option<(i64, Recorded)>; CATEGORIES.len()],
    losses: FxHashMap<(usize, usize), Losses>,
}

impl Chooser {
    fn new(run: &Run, summary: &Summary, author: Option<&str>) -> Self {
        let ranked = summary.standings.iter().filter(|line| !line.disqualified);
        let ranks: HashMap<_, _> = ranked.map(|line| (&line.bot, line.rank)).collect();
        let entrants = &run.manifest.bots;
        let bots = entrants.iter().map(|entrant| BotChoice {
            rank: ranks.get(&entrant.name).copied().flatten(),
            room: match author {
                Some(author) if author == entrant.name => MAX_AUTHORS_LOSSES,
                Some(_) => 0,
                None => (MAX_LOSSES / entrants.len()).clamp(1, MAX_LOSSES_A_BOT),
            },
            ..BotChoice::default()
        });
        Self {
            bots: bots.collect(),
            seat_ranks: Vec::new(),
            best: Default::default(),
            losses: FxHashMap::default(),
        }
    }

    fn consider(&mut self, scheduled: &ScheduledGame, record: &GameRecord) {
        if record.end == End::Forfeit(FaultKind::Disqualified) {
            return;
        }
        let seats = || scheduled.bots.iter().copied().enumerate();
        for (_, loser) in seats().filter(|&(seat, _)| record.score(seat) == 0.0) {
            for (_, winner) in seats().filter(|&(seat, _)| record.score(seat) > 0.0) {
                self.consider_loss([loser, winner], scheduled, record);
            }
        }
        if let Some(seat) = record.at_fault {
            let forfeit = &mut self.bots[scheduled.bots[seat]].forfeit;
            forfeit.get_or_insert_with(|| Recorded::new(scheduled, record));
            return;
        }
        self.seat_ranks.clear();
        let ranks = scheduled.bots.iter().flat_map(|&bot| self.bots[bot].rank);
        self.seat_ranks.extend(ranks);
        if self.seat_ranks.len() < scheduled.bots.len() {
            return;
        }
        let ranks = &self.seat_ranks;
        for ((_, merit), best) in CATEGORIES.iter().zip(&mut self.best) {
            let merit = merit(&Candidate { record, ranks });
            if merit > best.as_ref().map(|(merit, _)| *merit) {
                *best = merit.map(|merit| (merit, Recorded::new(scheduled, record)));
            }
        }
    }

    fn consider_loss(&mut self, bots: [usize; 2], scheduled: &ScheduledGame, record: &GameRecord) {
        let losses = self.losses.entry((bots[0], bots[1])).or_insert(Losses {
            first_id: scheduled.id,
            count: 0,
        });
        if record.at_fault.is_some() {
            return;
        }
        let [losers_rank, winners_rank] = bots.map(|bot| self.bots[bot].rank);
        let order = (losses.count, Reverse(winners_rank.unwrap_or_default()));
        losses.count += 1;

        let loser = &mut self.bots[bots[0]];
        let place = loser.losses.partition_point(|(kept, _)| *kept <= order);
        let is_new = || {
            loser
                .losses
                .iter()
                .all(|(_, game)| game.scheduled.id != scheduled.id)
        };
        if place < loser.room && is_new() {
            loser
                .losses
                .insert(place, (order, Recorded::new(scheduled, record)));
            loser.losses.truncate(loser.room);
        }
        let (best_win, rank) = (
            &mut self.bots[bots[1]].best_win,
            losers_rank.unwrap_or(usize::MAX),
        );
        if best_win.as_ref().is_none_or(|(best, _)| rank < *best) {
            *best_win = Some((rank, Recorded::new(scheduled, record)));
        }
    }

    fn finish(self, asked_for: &[Recorded], is_for_an_author: bool) -> Sample {
        let titled = |title| move |game| Pick { title, game };
        let requests = || asked_for.iter().cloned().map(titled("On request"));
        let best = CATEGORIES.iter().zip(self.best);
        let best = best.filter_map(|((title, _), best)| Some(titled(title)(best?.1)));
        let forfeits = self.bots.iter().flat_map(|bot| bot.forfeit.clone());
        let forfeits = forfeits.take(MAX_GENERAL_FORFEITS).map(titled("A forfeit"));
        let general = requests().chain(best).chain(forfeits);
        let general = once_each(general.filter(|_| !is_for_an_author));

        let own_picks = |(number, bot): (usize, BotChoice)| {
            let requests = requests().filter(|pick| pick.game.scheduled.bots.contains(&number));
            let win = bot
                .best_win
                .filter(|_| is_for_an_author || bot.losses.is_empty());
            let picks = requests
                .chain(
                    bot.losses
                        .into_iter()
                        .map(|(_, game)| titled("A loss")(game)),
                )
                .chain(bot.forfeit.map(titled("Its first forfeit")))
                .chain(win.map(|(_, game)| titled("Its best win")(game)));
            once_each(picks.filter(|_| bot.room > 0))
        };
        Sample {
            general,
            by_bot: self.bots.into_iter().enumerate().map(own_picks).collect(),
            losses: self.losses,
        }
    }
}

fn once_each(picks: impl Iterator<Item = Pick>) -> Vec<Pick> {
    let mut seen = HashSet::new();
    picks
        .filter(|pick| seen.insert(pick.game.scheduled.id))
        .collect()
}
