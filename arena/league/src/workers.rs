//! The threads that do a served league's work.
//!
//! | Threads | Job |
//! |---|---|
//! | 1 | Takes up changes to the settings and the standings |
//! | 6 | Check uploads that need no build |
//! | 3 | Build and check source, which is slow and so has threads of its own |
//! | 1 | Plays newcomers' first rounds, beside whatever else is being played |
//! | 1 | Plays all other rounds, and the final |

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::thread::Scope;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use crate::final_run::{FinalOptions, play_final};
use crate::league::{League, ensure_sandbox};
use crate::queue::{LANES, Queue, Step};
use crate::rounds::{self, Resting, Uncounted};
use crate::standings::LiveStandings;
use crate::store;

const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(5);

/// A league that is being served, with what its threads share.
pub struct Site {
    /// The league.
    pub league: League,
    /// Its live standings, and those of its finals.
    pub standings: LiveStandings,
    /// The bots that sit out.
    pub resting: Resting,
    /// Why the last final that the staff started here failed, if it did.
    pub final_failure: Mutex<Option<String>>,
    uncounted: Uncounted,
    queue: Queue,
}

impl Site {
    /// Clears up after an earlier server, and works out the standings. No other may be running.
    pub fn open(league: League) -> Result<Self> {
        league.clear_scratch()?;
        let site = Self {
            uncounted: Uncounted::recover(&league)?,
            league,
            standings: LiveStandings::new()?,
            resting: Resting::default(),
            queue: Queue::default(),
            final_failure: Mutex::default(),
        };
        site.standings.refresh(&site.league)?;
        Ok(site)
    }
}

/// Starts the threads, which end once the league is told to stop.
pub fn start<'scope>(scope: &'scope Scope<'scope, '_>, site: &'scope Site) {
    let league = &site.league;
    let spawn = |step: fn(&Site) -> Result<Step>| {
        scope.spawn(move || repeat(league, || step(site)));
    };
    spawn(follow_changes);
    if let Err(error) = ensure_sandbox() {
        return league.report(format!("{error:#}"));
    }
    for lanes in LANES {
        for lane in 0..lanes.ordinary + lanes.express {
            let step = move || site.queue.check_next(league, lanes, lane >= lanes.ordinary);
            scope.spawn(move || repeat(league, step));
        }
    }
    spawn(|site| play_round(site, true));
    spawn(|site| {
        if store::status(&*site.league.db()?)?.is_final_wanted {
            return play_wanted_final(site);
        }
        play_round(site, false)
    });
}

fn repeat(league: &League, step: impl Fn() -> Result<Step>) {
    while !league.is_stopping() {
        let result = catch_unwind(AssertUnwindSafe(&step));
        match result.unwrap_or_else(|_| Err(anyhow!("a worker panicked; see the server's output")))
        {
            Ok(Step::Worked) => {}
            Ok(Step::Idle) => league.wait_for_work(),
            Err(error) => {
                league.report(format!("{error:#}"));
                let failed = Instant::now();
                while failed.elapsed() < PAUSE_AFTER_ERROR && !league.is_stopping() {
                    league.wait_for_work();
                }
            }
        }
    }
}

fn follow_changes(site: &Site) -> Result<Step> {
    site.league.reload_settings();
    site.uncounted.retry(&site.league);
    site.standings.refresh(&site.league)?;
    Ok(Step::Idle)
}

fn play_round(site: &Site, is_first: bool) -> Result<Step> {
    let league = &site.league;
    if store::status(&*league.db()?)?.is_paused || league.is_playing_final() {
        return Ok(Step::Idle);
    }
    let standings = site.standings.refresh(league)?;
    let played = |a, b| standings.meeting(a, b).games;
    let field = rounds::field(league, &standings, &site.resting, &played);
    let plan = if is_first {
        field.first_round()
    } else {
        field.next_round()
    };
    let Some(plan) = plan else {
        return Ok(Step::Idle);
    };
    rounds::play(
        league,
        &standings.players,
        &plan,
        is_first,
        &site.resting,
        &site.uncounted,
    )?;
    Ok(Step::Worked)
}

fn play_wanted_final(site: &Site) -> Result<Step> {
    let league = &site.league;
    *site.final_failure.lock().unwrap() = None;
    // The page that asked for it has said what is early about it.
    let options = FinalOptions {
        early: true,
        again: true,
    };
    let played = play_final(league, options, &|_| {});
    // A final that the server's stop cut short goes on at the next start.
    if !league.is_stopping() {
        let db = league.db()?;
        let is_cancelled = store::finals::latest(&db)?.is_some_and(|latest| latest.is_cancelled);
        if let Some(error) = played.err().filter(|_| !is_cancelled) {
            *site.final_failure.lock().unwrap() = Some(format!("{error:#}"));
            league.report(format!("the final failed: {error:#}"));
        }
        store::set_final_wanted(&db, false)?;
    }
    Ok(Step::Worked)
}
