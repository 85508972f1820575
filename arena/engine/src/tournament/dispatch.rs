//! Hands out jobs to the workers.
//!
//! A job is a stretch of one table's games. Each rotation of it needs fresh processes, so a job
//! should be long; but its games reach the disk only when it ends, so it should be short.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use arena_core::plan::Block;

use crate::referee::BatchSize;

/// How long a job should take, unless starting its bots takes longer.
const JOB_SECONDS: f64 = 1.0;

/// What the workers have learnt about a bot.
#[derive(Clone, Copy)]
pub struct Habits {
    pub batch_size: BatchSize,
    /// `None` until it has played.
    pub seconds_a_game: Option<f64>,
    pub seconds_to_start: f64,
    /// A fault of its has recurred when played alone.
    pub has_forfeited: bool,
    /// Once it has had a slow fault that did not recur: until when each of its games is played alone.
    alone_until: Option<Instant>,
}

impl Habits {
    /// Such faults cost no game, so no disqualification ends them. From the second on, the bot
    /// plays alone for long enough that they take at most a fifth of its time.
    pub fn count_passing_stall(&mut self, lost: Duration) {
        let pause = self.alone_until.map_or(Duration::ZERO, |_| 4 * lost);
        self.alone_until = Some(Instant::now() + pause);
    }

    pub fn plays_alone(&self) -> bool {
        self.alone_until.is_some_and(|until| Instant::now() < until)
    }
}

pub struct Job {
    /// How many of this call's games come before it.
    pub position: u64,
    pub block: Block,
    /// Of the table's bots, in order.
    pub habits: Vec<Habits>,
    /// Past this, the job should give back the deals that it has not begun.
    pub patience: Duration,
}

struct State {
    /// By position.
    waiting: BTreeMap<u64, Block>,
    /// The position up to which games have been written.
    written: u64,
    habits: Vec<Habits>,
}

pub struct Dispatcher {
    state: Mutex<State>,
    changed: Condvar,
    total: u64,
    workers: u64,
    most_job_games: u64,
    /// Set when the run ends, for whatever reason.
    stop: Arc<AtomicBool>,
    /// By bot.
    disqualified: Vec<AtomicBool>,
}

impl Dispatcher {
    /// `batch_sizes` has one for each bot of the run.
    pub fn new(
        blocks: Vec<Block>,
        batch_sizes: Vec<BatchSize>,
        workers: usize,
        most_job_games: u64,
        stop: Arc<AtomicBool>,
    ) -> Self {
        let (mut waiting, mut total) = (BTreeMap::new(), 0);
        for block in blocks {
            let games = block.len();
            waiting.insert(total, block);
            total += games;
        }
        let habits = batch_sizes.iter().map(|&batch_size| Habits {
            batch_size,
            seconds_a_game: None,
            seconds_to_start: 0.0,
            has_forfeited: false,
            alone_until: None,
        });
        Self {
            state: Mutex::new(State {
                waiting,
                written: 0,
                habits: habits.collect(),
            }),
            changed: Condvar::new(),
            total,
            workers: workers as u64,
            most_job_games,
            stop,
            disqualified: batch_sizes.iter().map(|_| AtomicBool::new(false)).collect(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    /// Waits for a job that is not too far ahead of the disk. `None` once the run has stopped.
    pub fn next_job(&self) -> Option<Job> {
        let window = self.workers * self.most_job_games * 3 / 2;
        let must_wait = |state: &mut State| {
            let next = state.waiting.keys().next();
            !self.is_stopped() && next.is_none_or(|&position| position > state.written + window)
        };
        let state = self.changed.wait_while(self.state(), must_wait);
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        let (position, block) = state.waiting.pop_first().filter(|_| !self.is_stopped())?;

        let habits: Vec<Habits> = block.bots.iter().map(|&bot| state.habits[bot]).collect();
        let (deals, seconds) = match self.disqualified_seats(&block.bots) {
            0 => self.job_size(&habits, self.total - position),
            _ => (self.most_job_games, JOB_SECONDS),
        };
        let first = block.deals().start;
        let games = block.games_on(first..first + deals);
        let rest = block.part(games.end..block.games.end);
        let block = block.part(games);
        if !rest.is_empty() {
            state.waiting.insert(position + block.len(), rest);
        }
        Some(Job {
            position,
            block,
            habits,
            patience: Duration::from_secs_f64(4.0 * seconds),
        })
    }

    /// The deals of a job for these bots, and the seconds that it should take.
    fn job_size(&self, habits: &[Habits], games_left: u64) -> (u64, f64) {
        let seats = habits.len() as f64;
        let starting = seats * habits.iter().map(|bot| bot.seconds_to_start).sum::<f64>();
        let longest = JOB_SECONDS.max(20.0 * starting);
        let Some(a_game) = habits
            .iter()
            .map(|bot| bot.seconds_a_game)
            .sum::<Option<f64>>()
        else {
            return (1, longest);
        };
        // Jobs shrink toward the end, so that the workers finish together.
        let fair_share = games_left as f64 * a_game / (2 * self.workers - 1) as f64;
        let seconds = fair_share.clamp((JOB_SECONDS / 8.0).max(8.0 * starting), longest);
        let games = ((seconds / a_game) as u64).min(self.most_job_games);
        ((games / habits.len() as u64).max(1), longest)
    }

    /// Takes back the games that a job did not play, and what it learnt about its bots.
    pub fn finish(&self, job: &Job, played: u64) {
        let mut state = self.state();
        for (&bot, &habits) in job.block.bots.iter().zip(&job.habits) {
            state.habits[bot] = habits;
        }
        if played < job.block.len() {
            let rest = job
                .block
                .part(job.block.games.start + played..job.block.games.end);
            state.waiting.insert(job.position + played, rest);
            self.changed.notify_all();
        }
    }

    pub fn set_written(&self, position: u64) {
        self.state().written = position;
        self.changed.notify_all();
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
        self.disqualified[bot].store(true, Relaxed);
    }

    /// Bit `n` is set if `bots[n]` is disqualified.
    pub fn disqualified_seats(&self, bots: &[usize]) -> u32 {
        let is_out = |&bot: &usize| u32::from(self.disqualified[bot].load(Relaxed));
        bots.iter()
            .rev()
            .fold(0, |seats, bot| seats << 1 | is_out(bot))
    }
}
