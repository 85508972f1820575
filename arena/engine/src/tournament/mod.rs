//! A run from start to finish: workers play jobs in any order, and one scribe writes them in the
//! order of the plan.

mod dispatch;
mod lane;
mod league;
mod opening;
mod recorder;
mod repeats;
mod roster;
mod schedule;
mod scorer;
mod scribe;
mod worker;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::Result;
use arena_bots::Lineup;
use arena_core::plan::{ScheduledGame, split_blocks};
use arena_core::record::GameRecord;
use arena_core::rules::Rules;
use arena_run::{Folder, Manifest, Run, Settings};
use arena_seat::{Hosting, Launcher, Log};
use arena_stats::Summary;
use games::Game;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::{ThreadPool, ThreadPoolBuilder};

pub use recorder::{Recorder, save_summary};
pub use repeats::{RepeatFinder, Repeats};
pub use scorer::Scorer;

use crate::referee::BatchSize;
use dispatch::Dispatcher;
use roster::{ChangeDetector, Roster};
use scribe::Scribe;
use worker::{Played, Worker};

/// What the user asked for.
pub struct Request {
    pub lineup: Lineup,
    /// An index into the lineup's bots.
    pub gauntlet: Option<usize>,
    pub settings: Settings,
    /// Without one, a stored run keeps its seed and a new run draws one.
    pub seed: Option<String>,
    pub out: Option<PathBuf>,
    pub threads: usize,
    pub batch: Option<usize>,
    pub hosting: Hosting,
}

/// Sees every game in order, stored ones too, with the run that it is in. A break ends the run
/// there, as finished.
pub type Until<'a> = &'a mut dyn FnMut(&Manifest, &ScheduledGame, &GameRecord) -> ControlFlow<()>;

/// A run as this call left it.
pub struct Conclusion {
    pub run: Run,
    pub summary: Summary,
    pub repeats: Vec<Repeats>,
    /// The games in the folder, and those of them that this call played.
    pub games: u64,
    pub new_games: u64,
    pub elapsed: Duration,
    /// What stopped the run, if it was neither its end nor `stop`.
    pub error: Option<anyhow::Error>,
}

impl Conclusion {
    pub fn is_finished(&self) -> bool {
        self.error.is_none() && self.games == self.run.manifest.total_games()
    }
}

/// Plays a run, or what is left of it. `start` is the game that the settings name. Setting `stop`
/// interrupts the run, and it is set when this returns.
pub fn play<G: Game>(
    request: &Request,
    start: &G,
    stop: &Arc<AtomicBool>,
    until: Until,
) -> Result<Conclusion> {
    let began = Instant::now();
    let mut folder = None;
    if let Some(out) = &request.out
        && opening::stored_run(request, out)?.is_some()
    {
        folder = Some(Folder::lock(out)?);
    }
    let pool = ThreadPoolBuilder::new()
        .num_threads(request.threads)
        .build()?;
    let roster = pool.install(|| Roster::probe(request, start, stop))?;
    let folder = match (folder, &request.out) {
        (Some(folder), _) => folder,
        (None, Some(out)) => Folder::lock(out)?,
        (None, None) => Folder::fresh(G::NAME)?,
    };

    let mut repeats = (!G::HAS_CHANCE).then(RepeatFinder::default);
    let opened = opening::open(request, &roster, &folder, &mut repeats, until)?;
    let mut run = opened.run;
    let launchers = launchers_by_bot(roster, &run, &folder);
    let batch_sizes = vec![BatchSize::new(request.batch); launchers.len()];
    // Jobs wait in memory, so more workers, or a game with long records, get fewer games a job.
    let share = (600_000 / request.threads as u64).clamp(50_000, 300_000);
    let most_job_games = share / u64::from(G::CODE_BITS.max(3));
    let dispatcher = Dispatcher::new(
        opened.blocks,
        batch_sizes,
        request.threads,
        most_job_games,
        stop.clone(),
    );
    let conduct = opened.scorer.conduct.iter().enumerate();
    conduct
        .filter(|(_, bot)| bot.is_disqualified)
        .for_each(|(bot, _)| dispatcher.disqualify(bot));

    let mut scribe = Scribe {
        recorder: Recorder {
            manifest: &run.manifest,
            writer: opened.writer,
            scorer: opened.scorer,
        },
        dispatcher: &dispatcher,
        repeats,
        until,
        thinking: run.thinking(),
        written: 0,
    };
    let flow = work(
        &pool,
        &run.manifest.rules::<G>()?,
        &launchers,
        &folder,
        &mut scribe,
    );
    let Scribe {
        recorder: Recorder { mut scorer, .. },
        repeats,
        thinking,
        written,
        ..
    } = scribe;

    let games = opened.played + written;
    if matches!(flow, Ok(ControlFlow::Break(()))) {
        run.manifest.blocks = split_blocks(&run.manifest.blocks, games).0;
    }
    let summary = scorer.summary(&run.manifest, &thinking);
    let saved = flow.and_then(|_| {
        folder.save_manifest(&run.manifest)?;
        folder.save_thinking(&thinking)?;
        save_summary(&folder, &summary)
    });
    Ok(Conclusion {
        run,
        summary,
        repeats: repeats.map(RepeatFinder::finish).unwrap_or_default(),
        games,
        new_games: written,
        elapsed: began.elapsed(),
        error: saved.err(),
    })
}

/// The roster's launchers under the run's numbers, each with its log.
fn launchers_by_bot(roster: Roster, run: &Run, folder: &Folder) -> Vec<Option<Launcher>> {
    let mut unclaimed: Vec<_> = roster.bots.into_iter().zip(roster.launchers).collect();
    let entrants = run.manifest.bots.iter();
    let launcher_of = |entrant: &arena_run::Entrant| {
        let index = unclaimed
            .iter()
            .position(|(bot, _)| !entrant.retired && *bot == entrant.bot)?;
        let (_, mut launcher) = unclaimed.swap_remove(index);
        launcher.pin_to_core = true;
        launcher.log = Arc::new(Log::file(folder.log_path(&entrant.name)));
        Some(launcher)
    };
    entrants.map(launcher_of).collect()
}

/// Stops the run when dropped, so that a panic in one thread leaves no other waiting.
struct StopOnExit<'a>(&'a Dispatcher);

impl Drop for StopOnExit<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// Runs a worker on each of the pool's threads, and the scribe on this one.
fn work<G: Game>(
    pool: &ThreadPool,
    rules: &Rules<G>,
    launchers: &[Option<Launcher>],
    folder: &Folder,
    scribe: &mut Scribe,
) -> Result<ControlFlow<()>> {
    let dispatcher = scribe.dispatcher;
    let (sender, receiver) = mpsc::channel();
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(move |_, _| {
            let _stop = StopOnExit(dispatcher);
            let mut worker = Worker::new(rules.clone(), launchers, dispatcher);
            while let Some(job) = dispatcher.next_job() {
                // The scribe may have left, after stopping the run.
                let _ = sender.send(worker.play(job));
            }
        });
        let _stop = StopOnExit(dispatcher);
        collect(&receiver, folder, scribe)
    })
}

/// Passes the jobs to the scribe in order, until the run ends or is stopped.
fn collect(
    jobs: &mpsc::Receiver<Result<Played>>,
    folder: &Folder,
    scribe: &mut Scribe,
) -> Result<ControlFlow<()>> {
    const TICK: Duration = Duration::from_millis(100);
    const SAVE_EVERY: Duration = Duration::from_secs(5);
    let (dispatcher, bots) = (scribe.dispatcher, &scribe.recorder.manifest.bots);
    let style = ProgressStyle::with_template(
        "{wide_bar} {human_pos}/{human_len} games, {per_sec:0}, {eta} left",
    )?;
    let progress = ProgressBar::new(dispatcher.total()).with_style(style);
    let (mut early, mut changes) = (BTreeMap::new(), ChangeDetector::new(bots.len()));
    let (mut received, mut saved) = (0, Instant::now());

    while scribe.written < dispatcher.total() {
        match jobs.recv_timeout(TICK) {
            Ok(played) => {
                let played = played?;
                for &bot in &played.block.bots {
                    changes.check(bot, &bots[bot].bot)?;
                }
                received += played.block.len();
                early.insert(played.position, played);
            }
            Err(_) if dispatcher.is_stopped() => break,
            Err(_) => {}
        }
        while let Some(played) = early.remove(&scribe.written) {
            if scribe.write(&played)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        progress.set_position(received);
        if saved.elapsed() > SAVE_EVERY {
            folder.save_thinking(&scribe.thinking)?;
            saved = Instant::now();
        }
    }
    Ok(ControlFlow::Continue(()))
}
