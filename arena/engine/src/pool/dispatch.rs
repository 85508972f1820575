//! Cuts blocks into jobs, and hands them to the workers.
//!
//! Each seating of a job needs fresh processes, so a job should be long. But its games reach the
//! disk only when it ends, so it should be short.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use arena_core::plan::Block;

use super::job::Job;
use super::profile::BotProfile;
use crate::request::Request;

/// How long a job should take, unless starting its bots takes longer.
const JOB_SECONDS: f64 = 1.0;
/// Spare workers mostly wait, so there are more of them than cores.
const SPARES_A_WORKER: usize = 4;
const MAX_SPARES: usize = 16;

/// Which jobs a worker takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Regular,
    /// Those of bots that mostly hang, a game at a time, so that the other pairings go on meanwhile.
    Spare,
}

struct State {
    /// By position: the number of games that come before.
    waiting: BTreeMap<u64, Block>,
    planned: u64,
    /// The position up to which games are on disk.
    written: u64,
    /// By bot. They are changed only in place, so no worker undoes what another has learnt.
    profiles: Vec<BotProfile>,
}

pub struct Dispatcher {
    state: Mutex<State>,
    changed: Condvar,
    workers: usize,
    spares: usize,
    max_job_games: u64,
    /// The faults at which a bot is disqualified; 0 for never.
    max_faults: u64,
    /// Set when the run ends, for whatever reason.
    stop: Arc<AtomicBool>,
    /// By bot.
    disqualified: Vec<AtomicBool>,
}

impl Dispatcher {
    /// For a run of this many bots, in a game whose moves are recorded in `code_bits` each.
    pub fn new(request: &Request, bots: usize, code_bits: u32, stop: Arc<AtomicBool>) -> Self {
        let workers = request.threads;
        // Jobs wait in memory, so more workers, or a game with long records, get fewer games a job.
        let share = (300_000 / workers as u64).clamp(50_000, 150_000);
        Self {
            state: Mutex::new(State {
                waiting: BTreeMap::new(),
                planned: 0,
                written: 0,
                profiles: vec![BotProfile::new(request.batch); bots],
            }),
            changed: Condvar::new(),
            workers,
            // One thread means one game's processes at a time.
            spares: if workers == 1 {
                0
            } else {
                MAX_SPARES.min(SPARES_A_WORKER * workers)
            },
            max_job_games: share / u64::from(code_bits.max(3)),
            max_faults: request.settings.disqualification.faults,
            stop,
            disqualified: (0..bots).map(|_| AtomicBool::new(false)).collect(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The regular workers and the spare ones.
    pub fn threads(&self) -> usize {
        self.workers + self.spares
    }

    pub fn add(&self, blocks: Vec<Block>) {
        let state = &mut *self.state();
        for block in blocks {
            let games = block.len();
            state.waiting.insert(state.planned, block);
            state.planned += games;
        }
        self.changed.notify_all();
    }

    pub fn planned(&self) -> u64 {
        self.state().planned
    }

    /// Reads or changes what is known of a bot.
    pub fn profile<R>(&self, bot: usize, visit: impl FnOnce(&mut BotProfile) -> R) -> R {
        visit(&mut self.state().profiles[bot])
    }

    /// Whose job a game of these bots is.
    pub fn role_for(&self, bots: &[usize]) -> Role {
        self.role_in(&self.state(), bots)
    }

    fn role_in(&self, state: &State, bots: &[usize]) -> Role {
        let hangs = bots.iter().any(|&bot| state.profiles[bot].mostly_hangs());
        if hangs && self.spares > 0 && !self.has_disqualified(bots) {
            Role::Spare
        } else {
            Role::Regular
        }
    }

    /// The position of the first block that a worker may take, and that is not too far ahead of the disk.
    fn first_open(&self, state: &State, role: Role) -> Option<u64> {
        let hangs =
            |bot: usize| state.profiles[bot].mostly_hangs() && !self.has_disqualified(&[bot]);
        let any_hangs = (0..state.profiles.len()).any(hangs);
        if role == Role::Spare && !any_hangs {
            return None;
        }
        // Once a bot has been given enough games to disqualify it, more would most likely be wasted.
        let has_had_enough =
            |&bot: &usize| (1..=state.profiles[bot].spare_games + 1).contains(&self.max_faults);
        let is_open = |&(&position, block): &(&u64, &Block)| {
            self.role_in(state, &block.bots) == role
                && (role == Role::Regular
                    || position == state.written
                    || !block.bots.iter().any(has_had_enough))
        };
        // Finished games wait in memory for earlier ones, which is worth it while those hang.
        let window = self.workers as u64 * self.max_job_games * if any_hangs { 10 } else { 3 } / 2;
        let mut near = state.waiting.range(..=state.written + window);
        near.find(is_open).map(|(&position, _)| position)
    }

    /// Waits for a job. `None` once the run has stopped.
    pub fn next_job(&self, role: Role) -> Option<Job> {
        let must_wait =
            |state: &mut State| !self.is_stopped() && self.first_open(state, role).is_none();
        let state = self.changed.wait_while(self.state(), must_wait);
        let state = &mut *state.unwrap_or_else(PoisonError::into_inner);
        let position = self
            .first_open(state, role)
            .filter(|_| !self.is_stopped())?;
        let block = state.waiting.remove(&position)?;

        let (deals, seconds) = self.job_size(state, &block, position);
        let first = block.deals().start;
        let mut games = block.games_on(first..first + deals);
        if role == Role::Spare {
            games.end = games.start + 1;
            for &bot in &block.bots {
                let profile = &mut state.profiles[bot];
                profile.spare_games += u64::from(profile.mostly_hangs());
            }
        }
        let (rest, block) = (block.part(games.end..block.games.end), block.part(games));
        if !rest.is_empty() {
            state.waiting.insert(position + block.len(), rest);
        }
        Some(Job {
            position,
            block,
            time_limit: Duration::from_secs_f64(4.0 * seconds),
        })
    }

    /// The deals of a job from this block, and the seconds that it should take at most.
    fn job_size(&self, state: &State, block: &Block, position: u64) -> (u64, f64) {
        if self.has_disqualified(&block.bots) {
            return (self.max_job_games, JOB_SECONDS);
        }
        let profiles = block.bots.iter().map(|&bot| &state.profiles[bot]);
        let starting: f64 = profiles.clone().map(|bot| bot.seconds_to_start).sum();
        let starting = starting * block.period() as f64;
        let longest = JOB_SECONDS.max(20.0 * starting);
        let Some(a_game) = profiles.map(|bot| bot.seconds_a_game).sum::<Option<f64>>() else {
            return (1, longest);
        };
        // Jobs shrink toward the end, so that the workers finish together.
        let fair_share = (state.planned - position) as f64 * a_game / (2 * self.workers - 1) as f64;
        let seconds = fair_share.clamp((JOB_SECONDS / 8.0).max(8.0 * starting), longest);
        let games = ((seconds / a_game) as u64).min(self.max_job_games);
        ((games / block.bots.len() as u64).max(1), longest)
    }

    /// Takes back the games of a job past the first `played`.
    pub fn finish(&self, job: &Job, played: u64) {
        let mut state = self.state();
        let rest = job
            .block
            .part(job.block.games.start + played..job.block.games.end);
        if !rest.is_empty() {
            state.waiting.insert(job.position + played, rest);
        }
        self.changed.notify_all();
    }

    pub fn set_written(&self, position: u64) {
        if std::mem::replace(&mut self.state().written, position) != position {
            self.changed.notify_all();
        }
    }

    pub fn stop(&self) {
        let _state = self.state();
        self.stop.store(true, Relaxed);
        self.changed.notify_all();
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    pub fn disqualify(&self, bot: usize) {
        let _state = self.state();
        self.disqualified[bot].store(true, Relaxed);
        self.changed.notify_all();
    }

    pub fn has_disqualified(&self, bots: &[usize]) -> bool {
        bots.iter().any(|&bot| self.disqualified[bot].load(Relaxed))
    }
}
