//! The threads that do a served league's work.
//!
//! | Threads | Job |
//! |---|---|
//! | 1 | Takes up changes to the settings and the standings |
//! | 3 | Check uploads that need no build |
//! | 2 | Build and check source, which is slow and so has threads of its own |
//! | 1 | Plays newcomers' first rounds, beside whatever else is being played |
//! | 1 | Plays all other rounds, and the final |

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::Scope;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use crate::final_run::{FinalOptions, play_final};
use crate::league::{League, ensure_sandbox};
use crate::queue::{Step, check_next};
use crate::rounds::{self, Resting, Uncounted};
use crate::standings::LiveStandings;
use crate::store;

const CHECKERS: usize = 3;
const BUILDERS: usize = 2;
const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(5);

/// A league that is being served, with what its threads share.
pub struct Site {
    pub league: League,
    pub standings: LiveStandings,
    pub resting: Resting,
    pub uncounted: Uncounted,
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
    (0..CHECKERS).for_each(|_| spawn(|site| check_next(&site.league, Some(false))));
    (0..BUILDERS).for_each(|_| spawn(|site| check_next(&site.league, Some(true))));
    spawn(|site| play_round(site, true));
    spawn(|site| {
        if store::status(&*site.league.db()?)?.is_final_wanted {
            return play_wanted_final(&site.league);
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
    if store::status(&*league.db()?)?.is_paused {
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

fn play_wanted_final(league: &League) -> Result<Step> {
    // The page that asked for it has said what is early about it.
    let options = FinalOptions {
        early: true,
        again: true,
    };
    let played = play_final(league, options, &|_| {});
    // A final that the server's stop cut short goes on at the next start.
    if !league.is_stopping() {
        store::set_final_wanted(&*league.db()?, false)?;
        played.context("the final failed")?;
    }
    Ok(Step::Worked)
}
