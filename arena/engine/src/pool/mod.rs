//! A pool of workers that plays blocks of games. It knows no format and no file.
//!
//! The dispatcher cuts blocks into jobs, the workers play those in any order, and the pool gives
//! them back in the order of the plan.

mod dispatch;
mod job;
mod launchers;
mod profile;
mod queue;
mod retry;
mod worker;

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Result, anyhow};
use arena_core::plan::Block;
use arena_game_loader::catch_failure;
use arena_run::Manifest;
use rayon::ThreadPoolBuilder;

pub use job::Played;
pub use launchers::Launchers;

use crate::referee;
use crate::request::Request;
use dispatch::{Dispatcher, Role};
use worker::Worker;

/// The workers of one run, as the thread that writes its games sees them.
pub struct Pool<'a> {
    dispatcher: &'a Dispatcher,
    finished_jobs: mpsc::Receiver<Result<Played>>,
    /// The jobs that wait for earlier ones, by position.
    early: BTreeMap<u64, Played>,
    /// The games that have come from the workers, and those of them that have been given back.
    received: u64,
    returned: u64,
}

/// Runs `drive` on this thread while the workers run on theirs. `stop` is set when this returns.
pub fn with_pool<R>(
    request: &Request,
    manifest: &Manifest,
    launchers: &Launchers,
    stop: &Arc<AtomicBool>,
    drive: impl FnOnce(&mut Pool) -> Result<R>,
) -> Result<R> {
    let code_bits = manifest.settings.load_game()?.info().code_bits;
    let dispatcher = &Dispatcher::new(request, manifest.bots.len(), code_bits, stop.clone());
    let threads = ThreadPoolBuilder::new()
        .num_threads(dispatcher.threads())
        .build()?;
    let (sender, finished_jobs) = mpsc::channel();
    threads.in_place_scope(|scope| {
        scope.spawn_broadcast(move |_, thread| {
            let role = if thread.index() < request.threads {
                Role::Regular
            } else {
                Role::Spare
            };
            // The receiver is gone only once the run has stopped.
            let send = |played| drop(sender.send(played));
            let work = || {
                work(request, manifest, launchers, dispatcher, role, &|played| {
                    send(Ok(played))
                })
            };
            if let Err(error) = catch_panic(work) {
                send(Err(error));
            }
        });
        drive(&mut Pool {
            dispatcher,
            finished_jobs,
            early: BTreeMap::new(),
            received: 0,
            returned: 0,
        })
    })
}

fn work(
    request: &Request,
    manifest: &Manifest,
    launchers: &Launchers,
    dispatcher: &Dispatcher,
    role: Role,
    send: &dyn Fn(Played),
) -> Result<()> {
    let mut worker = Worker::new(
        referee::for_rules(&manifest.rules()?),
        launchers,
        dispatcher,
        role,
    );
    while let Some(job) = dispatcher.next_job(role) {
        let mut played = worker.play(job)?;
        if let Some(luck) = &request.luck {
            played.add_luck(manifest, &**luck)?;
        }
        send(played);
    }
    Ok(())
}

/// A worker that died in silence would leave the run waiting for its games.
fn catch_panic(work: impl FnOnce() -> Result<()>) -> Result<()> {
    match panic::catch_unwind(AssertUnwindSafe(|| catch_failure(work))) {
        Ok(Ok(result)) => result,
        Ok(Err(failure)) => Err(anyhow!("a game could not go on: {failure}")),
        Err(_) => Err(anyhow!("the arena has panicked, as printed above")),
    }
}

impl Pool<'_> {
    /// Appends blocks to those that the workers play.
    pub fn add(&self, blocks: Vec<Block>) {
        self.dispatcher.add(blocks);
    }

    /// Whether every game that was added has been given back.
    pub fn is_idle(&self) -> bool {
        self.returned == self.dispatcher.planned()
    }

    /// How many games the workers have finished, in any order.
    pub fn received(&self) -> u64 {
        self.received
    }

    /// Waits a moment for a worker to finish a job, and says whether one did. An error is a worker's.
    pub fn wait(&mut self) -> Result<bool> {
        const TICK: Duration = Duration::from_millis(100);
        let Ok(played) = self.finished_jobs.recv_timeout(TICK) else {
            return Ok(false);
        };
        let played = played?;
        if !played.block.is_empty() {
            self.received += played.block.len();
            self.early.insert(played.position, played);
        }
        Ok(true)
    }

    /// The job whose turn it is, if it is finished. The job before it must be on disk by now.
    pub fn take_next(&mut self) -> Option<Played> {
        self.dispatcher.set_written(self.returned);
        let played = self.early.remove(&self.returned)?;
        self.returned += played.block.len();
        Some(played)
    }

    /// Gives back a bot's remaining games unplayed.
    pub fn disqualify(&self, bot: usize) {
        self.dispatcher.disqualify(bot);
    }

    /// Has the workers send in the games that they have finished, and start no more.
    pub fn stop(&self) {
        self.dispatcher.stop();
    }

    pub fn is_stopped(&self) -> bool {
        self.dispatcher.is_stopped()
    }
}

impl Drop for Pool<'_> {
    fn drop(&mut self) {
        self.stop();
    }
}
