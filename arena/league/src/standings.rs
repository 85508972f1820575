//! Ratings of the bots that play now, or of those in a final.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use anyhow::Result;
use arena_stats::{Interval, Row, Standing, Tally};
use quick_cache::sync::Cache;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rusqlite::Connection;

use crate::league::League;
use crate::lineup::{self, Player};
use crate::settings::Settings;
use crate::store::finals::{self, Final};
use crate::store::matches::{self, MAX_SEATS, Match};
use crate::store::rounds::{self, Round};
use crate::store::{self, ratings, versions};
use crate::time;

/// What a final's standings are wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// They rest on all its games.
    Marks,
    /// They rest on its whole passes alone, if it has any, in which all have met all equally often.
    Ranking,
}

/// One bot's results against another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meeting {
    /// The games in which both played.
    pub games: u64,
    /// Its share of the wins, from 0 to 1.
    pub score: Interval,
    /// The games that it forfeited, and that the other did.
    pub forfeits: [u64; 2],
}

/// A line's figures as pages show them. They are written once, for all readers.
pub struct LineText {
    /// Its Elo, with the interval.
    pub elo: String,
    /// Its score in percent, with the interval.
    pub score: String,
    /// The variables of `site.css` that draw its Elo as a bar.
    pub bar: String,
}

fn texts(lines: &[Standing]) -> Vec<LineText> {
    let low = lines.iter().map(|line| line.elo.low).fold(-1.0, f64::min);
    let high = lines.iter().map(|line| line.elo.high).fold(1.0, f64::max);
    let percent = |elo: f64| 2.0 + 96.0 * (elo - low) / (high - low);
    let text = |Standing { elo, score, .. }: &Standing| {
        let [low, at, high, zero] = [elo.low, elo.value, elo.high, 0.0].map(percent);
        LineText {
            elo: elo.signed(),
            score: score.percent(),
            bar: format!("--low:{low:.1}%;--at:{at:.1}%;--high:{high:.1}%;--zero:{zero:.1}%"),
        }
    };
    lines.iter().map(text).collect()
}

/// Some players, rated by their games among themselves.
#[derive(Default)]
pub struct Standings {
    /// By pseudonym, or for a final in the order of seeding.
    pub players: Vec<Player>,
    /// Best first, each with its index in `players`. A bot with no games has no line.
    pub lines: Vec<(usize, Standing)>,
    /// For each of `lines`.
    pub texts: Vec<LineText>,
    /// All those games.
    pub games: u64,
    /// Whether they are a final's.
    pub is_final: bool,
    /// What a reader must know before trusting the figures.
    pub notes: Vec<String>,
    /// What `/api/standings` tells the public, written at the first request for it.
    pub public_json: OnceLock<Vec<u8>>,
    /// A row for each player.
    meetings: Vec<Meeting>,
}

/// Counts the matches among some players.
struct Counter {
    tally: Tally,
    by_version: HashMap<i64, usize>,
}

impl Counter {
    fn new(players: &[Player]) -> Self {
        let mut tally = Tally::new();
        let number = |p: &Player| (p.version.id, tally.bot(&p.team.pseudonym));
        let by_version = players.iter().map(number).collect();
        Self { tally, by_version }
    }

    fn add(&mut self, found: &Match) {
        let bots = found
            .versions
            .iter()
            .map(|v| self.by_version.get(v).copied());
        let Some(bots) = bots.collect::<Option<Vec<_>>>() else {
            return;
        };
        // Each round has deals of its own. The odd stride spreads rounds of few deals over all the
        // groups in which the statistics look for luck that pairings share.
        const STRIDE: u64 = (1 << 32) + 11;
        let first_deal = found.round as u64 * STRIDE + found.first_deal as u64;
        for (index, outcome) in found.outcomes.iter().enumerate() {
            let mut scores = [0.0; MAX_SEATS];
            for (place, score) in scores[..bots.len()].iter_mut().enumerate() {
                *score = outcome.score(place);
            }
            let at_fault = outcome.at_fault;
            self.tally.add(&Row {
                deal: Some(first_deal + (index / bots.len()) as u64),
                bots: &bots,
                scores: &scores[..bots.len()],
                at_fault: (at_fault != 0).then(|| at_fault.trailing_zeros() as usize),
                ..Row::default()
            });
        }
    }

    fn finish(self, players: Vec<Player>) -> Standings {
        let summary = self.tally.summary();
        drop(self);
        let names = players.iter().map(|player| &*player.team.pseudonym);
        let index: HashMap<&str, usize> = names.zip(0..).collect();
        let mut meetings = vec![Meeting::default(); players.len().pow(2)];
        for pairing in &summary.pairings {
            let (a, b) = (index[&*pairing.a], index[&*pairing.b]);
            let (games, score, forfeits) = (pairing.games, pairing.score, pairing.faults);
            meetings[a * players.len() + b] = Meeting {
                games,
                score,
                forfeits,
            };
            let score = Interval {
                value: 1.0 - score.value,
                low: 1.0 - score.high,
                high: 1.0 - score.low,
            };
            let forfeits = [forfeits[1], forfeits[0]];
            meetings[b * players.len() + a] = Meeting {
                games,
                score,
                forfeits,
            };
        }
        let texts = texts(&summary.standings);
        let lines = summary.standings.into_iter();
        Standings {
            texts,
            lines: lines.map(|line| (index[&*line.bot], line)).collect(),
            games: summary.games,
            is_final: false,
            notes: summary.notes,
            public_json: OnceLock::new(),
            meetings,
            players,
        }
    }
}

impl Standings {
    /// From the live rounds' games among the versions that play now, under today's rules.
    pub fn live(db: &Connection, settings: &Settings) -> Result<Self> {
        let (players, rules) = (lineup::current(db, settings)?, settings.exact_rules());
        let mut counter = Counter::new(&players);
        for player in &players {
            matches::visit_live(db, player.version.id, &rules, |found| {
                counter.add(&found);
                Ok(())
            })?;
        }
        Ok(counter.finish(players))
    }

    /// From the games of a final so far. Its players are in the order of seeding.
    pub fn of_final(db: &Connection, of: &Final, purpose: Purpose) -> Result<Self> {
        let players = of.terms.versions.iter().map(|&id| lineup::player(db, id));
        let players = players.collect::<Result<Vec<_>>>()?;
        let mut runs = rounds::of_final(db, of.id)?;
        if purpose == Purpose::Ranking && runs.iter().any(Round::is_whole_ranking) {
            runs.retain(Round::is_whole_ranking);
        }
        let mut counter = Counter::new(&players);
        for run in runs {
            matches::visit_round(db, run.id, |found| {
                counter.add(&found);
                Ok(())
            })?;
        }
        Ok(Self {
            is_final: true,
            ..counter.finish(players)
        })
    }

    /// The results of one of `players` against another.
    pub fn meeting(&self, a: usize, b: usize) -> Meeting {
        self.meetings[a * self.players.len() + b]
    }

    /// The index of a team's player.
    pub fn find(&self, team: i64) -> Option<usize> {
        self.players.iter().position(|p| p.team.id == team)
    }

    /// The index of the staff bot of this name.
    pub fn find_staff(&self, name: &str) -> Option<usize> {
        self.players
            .iter()
            .position(|p| p.team.is_staff_bot && p.team.name == name)
    }

    /// Each line with its player, best first.
    pub fn ranked(&self) -> impl Iterator<Item = (&Player, &Standing)> {
        let lines = self.lines.iter();
        lines.map(|(index, line)| (&self.players[*index], line))
    }

    /// Those that have no game yet.
    pub fn unrated(&self) -> Vec<&Player> {
        let mut players: Vec<_> = self.players.iter().map(Some).collect();
        for (index, _) in &self.lines {
            players[*index] = None;
        }
        players.into_iter().flatten().collect()
    }
}

/// The live standings, kept so that a reader never waits for them to be worked out.
pub struct LiveStandings {
    /// One thread does all the rating. The allocator keeps memory for each thread that has used it,
    /// and a large league's sums take tens of megabytes.
    rater: ThreadPool,
    latest: RwLock<Arc<Standings>>,
    /// The count of changes, the rules and the deadline that `latest` was made from.
    basis: Mutex<Option<(i64, String, Option<i64>)>>,
    /// The standings of finished finals, by id.
    finals: Cache<(i64, Purpose), Arc<Standings>>,
}

impl LiveStandings {
    pub(crate) fn new() -> Result<Self> {
        Ok(Self {
            rater: ThreadPoolBuilder::new().num_threads(1).build()?,
            latest: RwLock::default(),
            basis: Mutex::default(),
            finals: Cache::new(4),
        })
    }

    /// The standings as they were last worked out.
    pub fn latest(&self) -> Arc<Standings> {
        self.latest.read().unwrap().clone()
    }

    /// The standings with every change so far.
    pub fn refresh(&self, league: &League) -> Result<Arc<Standings>> {
        let mut known = self.basis.lock().unwrap();
        let (settings, mut db) = (league.settings(), league.db()?);
        let status = store::status(&db)?;
        let basis = Some((status.changes, settings.exact_rules(), settings.deadline()));
        if basis != *known {
            let standings = Arc::new(
                self.rater
                    .install(|| Standings::live(&*league.db()?, &settings))?,
            );
            *self.latest.write().unwrap() = standings.clone();
            *known = basis;
            // The site must still start, and show its standings, on a full disk.
            if let Err(error) = keep_ratings(&mut db, &standings, status.created) {
                league.report(format!("cannot keep the ratings: {error:#}"));
            }
        }
        Ok(self.latest())
    }

    /// The standings of a finished final, which never change.
    pub fn of_final(
        &self,
        league: &League,
        of: &Final,
        purpose: Purpose,
    ) -> Result<Arc<Standings>> {
        let rate = || Standings::of_final(&*league.db()?, of, purpose);
        (self.finals)
            .get_or_insert_with(&(of.id, purpose), || self.rater.install(rate).map(Arc::new))
    }

    /// The standings that marks come from, and whether they are a final's.
    pub fn marked(&self, league: &League) -> Result<(Arc<Standings>, bool)> {
        Ok(match finals::finished(&*league.db()?)? {
            Some(finished) => (self.of_final(league, &finished, Purpose::Marks)?, true),
            None => (self.latest(), false),
        })
    }
}

/// Stores each version's rating, and adds to the history: often in a young league, and later
/// every few hours.
fn keep_ratings(db: &mut Connection, standings: &Standings, created: i64) -> Result<()> {
    let (db, now) = (db.transaction()?, time::now());
    let gap = ((now - created) / 50).clamp(1, 6 * time::HOUR);
    // Within the gap, the newest point follows the ratings, so that it ends as they settled.
    let latest = ratings::latest_time(&db)?;
    let time = latest.filter(|latest| now < latest + gap).unwrap_or(now);
    for (player, line) in standings.ranked() {
        versions::set_elo(&db, player.version.id, line.elo)?;
        ratings::add(&db, time, player.team.id, line.elo.value)?;
    }
    Ok(db.commit()?)
}
