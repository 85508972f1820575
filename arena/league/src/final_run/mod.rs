//! The final: the bots as of the deadline, in ordinary runs on fresh seeds, within a budget of time.

mod plan;
mod play;
mod result;
mod situation;
mod slurm;

use std::fs::File;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use arena_entrants::MAX_BOTS;
use rusqlite::Connection;
use serde::Serialize;

use crate::league::{FINAL_LOCK, League};
use crate::lineup::{self, Player};
use crate::queue::check_waiting_uploads;
use crate::refusal::Refusal;
use crate::settings::Settings;
use crate::standings::{Purpose, Standings};
use crate::store::finals::{self, Final, Terms};
use crate::store::versions::QUICK_BOTS;
use crate::store::{self, log, teams, unmatched};
use crate::time::{self, show_seconds};
use play::Playing;
pub use result::{FinalResult, FinalRun, Place, cup_rounds};
use situation::State;

/// Leave to do what is seldom meant.
#[derive(Clone, Copy, Debug, Default)]
pub struct FinalOptions {
    /// Play though a team's deadline has not passed.
    pub early: bool,
    /// Play a new final though the same bots have finished one.
    pub again: bool,
}

/// How far a final has got.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// Its games so far.
    pub games: u64,
    /// The time that it has taken.
    pub seconds: f64,
    /// The time that it is now expected to take in all.
    pub expected_seconds: f64,
}

/// What [`play_final`] tells its caller.
pub enum News<'a> {
    /// It is about to play.
    Starting(&'a Estimate),
    /// It is playing. This comes about once a second.
    Progress(Progress),
}

/// What a final, or the rest of an unfinished one, is expected to take and to give.
#[derive(Debug, Serialize)]
pub struct Estimate {
    /// Its time.
    pub seconds: f64,
    /// Its games.
    pub games: u64,
    /// What that buys, and what is still open, in sentences.
    pub notes: Vec<String>,
    /// Whether it goes on with an unfinished final.
    #[serde(skip)]
    pub goes_on: bool,
    /// Why it cannot be played.
    pub obstacle: Option<String>,
}

/// The last of the teams' deadlines, if it is still to come.
pub fn open_until(db: &Connection, settings: &Settings) -> Result<Option<i64>> {
    let teams = teams::list(db)?;
    let playing = teams.iter().filter(|team| !team.is_withdrawn);
    let last = settings.deadline_with(playing.filter_map(|team| team.extension).max());
    Ok(last.filter(|&last| last >= time::now()))
}

fn lock(league: &League) -> Result<File> {
    // Whoever asks whether it is being played holds the lock for a moment.
    for _ in 0..50 {
        if let Some(lock) = league.try_lock(FINAL_LOCK)? {
            return Ok(lock);
        }
        thread::sleep(Duration::from_millis(20));
    }
    bail!(Refusal::conflict(
        "the final is being played; wait for it, or cancel it"
    ))
}

/// The latest final if it is of today's bots and settings, and else a new one, with the id 0.
fn wanted(league: &League, live: &Standings, again: bool) -> Result<Final> {
    let settings = league.settings();
    let ranked = live.ranked().map(|(player, _)| player);
    let players: Vec<&Player> = ranked.chain(live.unrated()).collect();
    ensure!(
        players.iter().any(|player| !player.team.is_staff_bot),
        Refusal::conflict("no team has a bot that was accepted")
    );
    let terms = Terms {
        rules: settings.exact_rules(),
        format: settings.final_run.format_flags(),
        games: settings.final_run.games,
        versions: players.iter().map(|player| player.version.id).collect(),
    };
    let latest = finals::latest(&*league.db()?)?;
    let latest =
        latest.filter(|latest| latest.terms.is_like(&terms) && !(latest.is_finished && again));
    Ok(latest.unwrap_or(Final {
        id: 0,
        folder: String::new(),
        terms,
        failures: Vec::new(),
        is_finished: false,
        is_fixed: false,
        is_cancelled: false,
        played: 0,
        seconds: 0.0,
        expected_seconds: 0.0,
    }))
}

/// Plays nothing, and says what a new final would take, or the rest of one that is unfinished.
pub fn estimate(league: &League) -> Result<Estimate> {
    let live = Standings::live(&*league.db()?, &league.settings())?;
    estimate_of(league, &wanted(league, &live, true)?, &live)
}

fn estimate_of(league: &League, of: &Final, live: &Standings) -> Result<Estimate> {
    let (db, settings) = (league.db()?, league.settings());
    let state = State::of(league, of, live)?;
    let (outlook, situation) = (state.outlook(&db, of)?, &state.situation);
    let teams = situation.bots.iter().filter(|bot| !bot.is_staff).count();
    let mut notes = Vec::from_iter(outlook.open_mark_games.map(|games| {
        format!("A team whose score is near a threshold gets about {games} games against that staff bot.")
    }));
    notes.push(match outlook.ranked_games {
        0 if outlook.has_groups => "There is no time for every two teams to meet, so the ranking is played in groups drawn by lot.".to_owned(),
        0 => "The ranking rests on the games against the staff's bots alone.".to_owned(),
        games if of.terms.format.is_empty() => format!("Every two teams play {games} games for the ranking."),
        games => format!("Each match has {games} games."),
    });
    for Player { team, version } in state
        .standings
        .players
        .iter()
        .filter(|p| p.team.is_staff_bot)
    {
        if version.games == 0 && !QUICK_BOTS.contains(&&*version.bot) {
            notes.push(format!(
                "The staff bot {} has not played yet, so its time is a guess.",
                team.name
            ));
        }
    }
    for team in teams::list(&db)? {
        if !lineup::rivals(&db, &settings, &team)?.is_empty() {
            notes.push(format!(
                "{} gets no marks until the staff choose among its hand-ins.",
                team.name
            ));
        }
    }
    let unmatched = unmatched::waiting(&db)?.into_iter();
    notes.extend(unmatched.map(|found| {
        format!(
            "The hand-in of {} is unmatched, and does not play.",
            found.student
        )
    }));
    let obstacle = if !of.terms.format.is_empty() && teams > MAX_BOTS {
        Some(format!(
            "a Swiss or a knockout has at most {MAX_BOTS} teams; play a round robin"
        ))
    } else if of.id == 0 && outlook.seconds > situation.budget {
        let (needed, budget) = (
            show_seconds(outlook.seconds),
            show_seconds(situation.budget),
        );
        Some(format!(
            "even one deal for each team would take about {needed}, and the final has {budget}; raise `time` under [final]"
        ))
    } else {
        None
    };
    Ok(Estimate {
        seconds: (10.0 * outlook.seconds).ceil() / 10.0,
        games: outlook.games,
        notes,
        goes_on: of.id != 0,
        obstacle,
    })
}

/// Plays the final, or the rest of one that was cut short. Uploads that are waiting are checked first.
pub fn play_final(
    league: &League,
    options: FinalOptions,
    tell: &dyn Fn(News),
) -> Result<FinalResult> {
    let _lock = lock(league)?;
    let (settings, db) = (league.settings(), league.db()?);
    if let Some(time) = open_until(&db, &settings)?.filter(|_| !options.early) {
        let time = settings.show_time(time);
        bail!("teams can upload until {time}; wait until then, or add --early");
    }
    finals::set_cancelled(&db, false)?;
    check_waiting_uploads(league)?;
    ensure!(!league.is_stopping(), "the final was not started");
    league.ensure_same_game(&settings)?;
    let (began, live) = (Instant::now(), Standings::live(&db, &settings)?);
    let mut wanted = wanted(league, &live, options.again)?;
    if !wanted.is_finished {
        let estimate = estimate_of(league, &wanted, &live)?;
        if let Some(obstacle) = &estimate.obstacle {
            bail!(Refusal::conflict(obstacle));
        }
        tell(News::Starting(&estimate));
        if !estimate.goes_on {
            wanted =
                league.change(|db| finals::add(db, &free_folder(league, db)?, &wanted.terms))?;
        }
        let playing = Playing {
            league,
            live: &live,
            report: &|progress| tell(News::Progress(progress)),
            id: wanted.id,
            before: (wanted.seconds, began),
        };
        playing.play_out()?;
    }
    let finished = finals::get(&db, wanted.id)?;
    FinalResult::of(
        league,
        &finished,
        &Standings::of_final(&db, &finished, Purpose::Ranking)?,
    )
}

fn free_folder(league: &League, db: &Connection) -> Result<String> {
    for folder in (1..).map(|number| format!("final/{number}")) {
        let is_used = ["", "-marks"]
            .iter()
            .any(|end| league.path(format!("{folder}{end}")).exists());
        if !is_used && !finals::is_folder_taken(db, &folder)? {
            return Ok(folder);
        }
    }
    unreachable!("the numbers do not end")
}

/// Stops a final that is being played, wherever that is. Playing the final again goes on with it.
pub fn cancel(league: &League, who: &str) -> Result<()> {
    league.change(|db| {
        store::set_final_wanted(db, false)?;
        finals::set_cancelled(db, true)?;
        log::add(db, who, "cancelled the final")
    })
}

/// Sets the latest final aside, finished or not, and gives its folder. The marks are again those
/// from before it. With an `id`, it is refused unless that is still the latest.
pub fn discard(league: &League, who: &str, id: Option<i64>) -> Result<String> {
    let _lock = lock(league)?;
    league.change(|db| {
        let latest = finals::latest(db)?.filter(|latest| id.is_none_or(|id| id == latest.id));
        let latest = latest.ok_or(Refusal::conflict("there is no such final to discard"))?;
        finals::set_discarded(db, latest.id)?;
        log::add(db, who, &format!("discarded {}", latest.folder))?;
        Ok(latest.folder)
    })
}
