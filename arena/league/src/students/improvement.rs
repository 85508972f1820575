//! Whether a version is better than the one before it.
//!
//! Ratings cannot say, as the two met different bots. So both play the same opponents on the same
//! fresh deals, and each deal gives one difference of their scores.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use arena_stats::Moments;
use serde::{Deserialize, Serialize};

use super::trial_games::{self, Event};
use crate::league::{League, ensure_sandbox};
use crate::lineup::{self, Player};
use crate::store::versions::{self, Version};
use crate::store::{Connection, all, change, json};

const FORMAT: u32 = 1;
/// The games end after this long or at their number, and never because of their results.
const TIME: Duration = Duration::from_secs(120);
/// How many other teams' bots are among the opponents.
const OTHER_TEAMS: usize = 4;

/// What the games showed. Scores and differences are shares of a win.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Improvement {
    format: u32,
    /// The settings that it holds for.
    rules: String,
    /// The number of the version that it was compared with.
    pub previous: i64,
    /// Their public names.
    pub opponents: Vec<String>,
    /// The games that each of the two played. With none, nothing is known.
    pub games: usize,
    /// The newer version's score, and the older one's.
    pub scores: [f64; 2],
    /// The 95 % interval of the first less the second.
    pub interval: [f64; 2],
}

impl Improvement {
    /// `better`, `worse` or `too close to tell`.
    pub fn verdict(&self) -> &'static str {
        match self.interval {
            [low, _] if low > 0.0 => "better",
            [_, high] if high < 0.0 => "worse",
            _ => "too close to tell",
        }
    }
}

/// The newest older version that could play.
pub fn previous(db: &Connection, version: &Version) -> Result<Option<Version>> {
    let mut older = versions::of_team(db, version.team)?.into_iter();
    Ok(older.find(|older| version.can_play() && older.can_play() && older.number < version.number))
}

/// The result for a version, if it is known under today's rules.
pub fn stored(league: &League, db: &Connection, version: i64) -> Result<Option<Improvement>> {
    let sql = "SELECT result FROM comparisons WHERE version = ?";
    let result: Option<Improvement> = all(db, sql, [version], |row| json(row, "result"))?.pop();
    Ok(result.filter(|result| result.rules == league.settings().exact_rules()))
}

/// The versions whose comparison somebody waits for, each with its team. The first is being played.
#[derive(Default)]
pub struct Comparisons(Mutex<VecDeque<(i64, i64)>>);

impl Comparisons {
    /// Has a version compared, unless another of its team's is in hand. Gives how many are ahead of it.
    pub fn want(&self, league: &League, version: &Version) -> usize {
        let mut queue = self.0.lock().unwrap();
        let own = queue.iter().position(|&(_, team)| team == version.team);
        let ahead = own.map_or(queue.len(), |at| {
            at + usize::from(queue[at].0 != version.id)
        });
        if own.is_none() {
            queue.push_back((version.id, version.team));
            league.wake();
        }
        ahead
    }

    /// Plays them one at a time, until the league is told to stop.
    pub fn work(&self, league: &League) {
        while !league.is_stopping() {
            let Some(&(version, _)) = self.0.lock().unwrap().clone().front() else {
                league.wait_for_work();
                continue;
            };
            if let Err(error) = compare(league, version) {
                league.report(format!("cannot compare upload {version}: {error:#}"));
            }
            self.0.lock().unwrap().pop_front();
        }
    }
}

/// The staff's bots, and other teams' from the whole of the ranking.
fn opponents(league: &League, db: &Connection, team: i64) -> Result<Vec<Player>> {
    let players = lineup::current(db, &league.settings())?.into_iter();
    let others = players.filter(|player| player.team.id != team);
    let (mut chosen, mut teams): (Vec<_>, Vec<_>) = others.partition(|it| it.team.is_staff_bot);
    let elo = |player: &Player| player.version.elo.map_or(0.0, |elo| elo.value);
    teams.sort_by(|a, b| elo(b).total_cmp(&elo(a)));
    let step = teams.len().div_ceil(OTHER_TEAMS).max(1);
    chosen.extend(teams.into_iter().step_by(step));
    Ok(chosen)
}

fn compare(league: &League, id: i64) -> Result<()> {
    ensure_sandbox()?;
    let (db, settings, seats) = (league.db()?, league.settings(), league.seats());
    let new = versions::get(&db, id)?;
    let (Some(old), None) = (previous(&db, &new)?, stored(league, &db, id)?) else {
        return Ok(());
    };
    // The older version is an opponent too, as both may beat all the others every time.
    let mut named = vec![(format!("version {}", old.number), old.bot.clone())];
    let others = opponents(league, &db, new.team)?.into_iter();
    named.extend(others.map(|other| (other.team.pseudonym, other.version.bot)));
    drop(db);

    let against: Vec<String> = named
        .iter()
        .map(|(_, bot)| lineup::entered(bot, "other"))
        .collect();
    let against: Vec<&str> = against.iter().map(String::as_str).collect();
    let [new, older] = [&new, &old].map(|version| lineup::entered(&version.bot, "own"));
    let games = 2 * usize::from(settings.students.comparison_games.get()).next_multiple_of(seats);
    let mut command = trial_games::command(league, &[&new, &older], &against, games, TIME);
    arena_os::lower_priority(&mut command);
    let (mut deals, mut absent) = (BTreeMap::<u64, [Vec<f64>; 2]>::new(), Vec::new());
    trial_games::play(
        league,
        command,
        TIME + settings.uploads.check_time,
        |event| {
            match event {
                Event::Game {
                    bot, deal, score, ..
                } => deals.entry(deal).or_default()[bot].push(score),
                Event::OpponentFailed { opponent, .. } => absent.push(opponent),
                Event::BotFailed { .. } => {}
            }
            Ok(())
        },
    )?;
    if league.is_stopping() {
        return Ok(());
    }

    deals.retain(|_, scores| scores.iter().all(|own| own.len() == seats));
    let has_played = |&(index, _): &(usize, _)| {
        !absent.contains(&index)
            && deals
                .keys()
                .any(|deal| *deal as usize % named.len() == index)
    };
    let opponents = named.iter().enumerate().filter(has_played);
    let mean = |scores: &Vec<f64>| scores.iter().sum::<f64>() / seats as f64;
    let pairs: Vec<[f64; 2]> = deals
        .values()
        .map(|both| both.each_ref().map(mean))
        .collect();
    let average =
        |bot: usize| pairs.iter().map(|pair| pair[bot]).sum::<f64>() / pairs.len().max(1) as f64;
    let result = Improvement {
        format: FORMAT,
        rules: settings.exact_rules(),
        previous: old.number,
        opponents: opponents.map(|(_, (name, _))| name.clone()).collect(),
        games: seats * pairs.len(),
        scores: [0, 1].map(average),
        interval: interval(&pairs),
    };
    let row = (id, serde_json::to_string(&result)?);
    change(
        &*league.db()?,
        "REPLACE INTO comparisons VALUES (?, ?)",
        row,
    )
}

/// Of the mean difference. A difference from -1 to 1 is taken as a score from 0 to 1.
fn interval(pairs: &[[f64; 2]]) -> [f64; 2] {
    let mut moments = Moments::default();
    for [new, old] in pairs {
        moments += Moments::of_sample((1.0 + new - old) / 2.0, 1.0);
    }
    let score = moments.estimate().score();
    [score.low, score.high].map(|end| 2.0 * end - 1.0)
}
