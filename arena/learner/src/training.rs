//! A whole training: its folder, its threads and its checkpoints.
//!
//! Each thread plays a game, and then studies as many of its own lessons as that game has earned.
//! All step one shared network, and none waits for another's gradient.

use std::fs::{self, File, TryLockError};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use game_api::position::Position;
use games::{Random, Rng};
use rayon::ThreadPoolBuilder;

use crate::clock::Stopwatch;
use crate::error::Error;
use crate::features::Mirror;
use crate::file::{self, Checkpoint, FILE_NAME, History, LearnedGame, Progress};
use crate::model::{Model, Room, Weights};
use crate::optimiser::Optimiser;
use crate::self_play::{Memory, play_game};
use crate::sight::Observer;
use crate::strength::{Allowance, Match, OPPONENTS, Opponent};
use crate::survey::survey;
use crate::tree::Tree;

/// The lessons in one step, and how often each is studied on average.
const BATCH: usize = 512;
const REUSE: usize = 8;
/// A game in Python makes a lesson a hundred times dearer, and studying it no dearer.
const PYTHON_REUSE: usize = 24;
/// The size of a step falls evenly from the first to the second.
const RATES: [f32; 2] = [0.007, 0.000_05];
/// For the lessons of all threads.
const MEMORY_BYTES: usize = 256 << 20;

const CHECKPOINTS: f64 = 10.0;
/// The part of the whole training that one opponent may take at one checkpoint.
const MEASURING: f64 = 0.002;
/// A kill loses no more than this of each thread's work.
const SECONDS_BETWEEN_SAVES: f64 = 15.0;

/// How much training there is to be in all, with what the folder has had before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// CPU time, over all threads.
    Time(Duration),
    /// Games against itself. On one thread, the seed then settles the weights.
    Games(u64),
}

impl Length {
    /// The part of it that is done, from 0 to 1.
    pub fn done(self, progress: &Progress) -> f64 {
        let part = match self {
            Self::Time(time) => progress.seconds / time.as_secs_f64(),
            Self::Games(games) => progress.games as f64 / games as f64,
        };
        part.min(1.0)
    }

    fn checkpoints_due(self, progress: &Progress) -> u32 {
        (self.done(progress) * CHECKPOINTS) as u32
    }

    fn allowance(self) -> Allowance {
        match self {
            Self::Time(time) => Allowance::Time(time.mul_f64(MEASURING)),
            Self::Games(games) => Allowance::Games((games as f64 * MEASURING) as u64),
        }
    }
}

/// What to learn, where, and for how long.
pub struct Plan<'a> {
    /// The game at its start.
    pub start: &'a Position,
    /// It is made if it is missing. If it holds a learned bot, that one's training goes on.
    pub folder: &'a Path,
    /// When to stop.
    pub length: Length,
    /// How many threads learn.
    pub threads: NonZeroUsize,
    /// Decides the first weights and every game.
    pub seed: u64,
}

/// News of a training, from any of its threads.
pub enum Event<'a> {
    /// It begins, with this history if it goes on from an earlier one.
    Began(&'a History),
    /// A game has been played and studied.
    Progressed(Progress),
    /// Its strength has been measured, and its file written.
    Measured(&'a Checkpoint),
}

/// What the threads share.
struct Shared {
    optimiser: Optimiser,
    progress: Progress,
    has_failed: bool,
}

/// Learns until the plan's length is reached, and gives the whole history.
pub fn train(plan: &Plan, tell: &(dyn Fn(Event) + Sync)) -> Result<History, Error> {
    let path = plan.folder.join(FILE_NAME);
    // A game that is refused leaves no folder behind.
    let (features, symmetries) = survey(plan.start, Observer::new(&**plan.start)?)?;
    let _lock = claim(plan.folder)?;
    let (mut model, mut history) = match path.exists() {
        true => file::load(&path, plan.start)?,
        false => {
            let history = History {
                game: LearnedGame::of(plan.start),
                progress: Progress::default(),
                checkpoints: Vec::new(),
            };
            (
                Model::random(features, &mut Rng::from_number(plan.seed)),
                history,
            )
        }
    };
    tell(Event::Began(&history));
    let mirror = |symmetry| model.features.mirror(symmetry);
    let mirrors: Vec<_> = symmetries.iter().filter_map(mirror).collect();

    let threads = plan.threads.get();
    let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
    // A training that goes on must not play its first games again.
    let mut seeds = Rng::from_number(plan.seed ^ (history.progress.games + 1).rotate_left(32));
    let worker = |_| {
        Mutex::new(Worker::new(
            &model,
            &mirrors,
            MEMORY_BYTES / threads,
            seeds.bits(32),
        ))
    };
    let workers: Vec<_> = (0..threads).map(worker).collect();
    let shared = Mutex::new(Shared {
        optimiser: Optimiser::new(&model),
        progress: history.progress,
        has_failed: false,
    });

    let mut earlier = model.clone();
    while plan.length.done(&history.progress) < 1.0 {
        let due = plan.length.checkpoints_due(&history.progress);
        let next_save = history.progress.seconds + SECONDS_BETWEEN_SAVES * threads as f64;
        let is_checkpoint = |progress: &Progress| plan.length.checkpoints_due(progress) > due;
        let is_pause =
            |progress: &Progress| is_checkpoint(progress) || progress.seconds >= next_save;
        pool.broadcast(|thread| {
            lock(&workers[thread.index()]).work(plan, &shared, &is_pause, tell)
        });

        let mut shared = lock(&shared);
        model.weights.copy_from_slice(&shared.optimiser.weights);
        history.progress = shared.progress;
        let is_measured = is_checkpoint(&history.progress);
        if is_measured {
            let seed = seeds.bits(32).into();
            let checkpoint =
                pool.install(|| measure(plan, [&model, &earlier], history.progress, seed));
            (history.progress, shared.progress) = (checkpoint.progress, checkpoint.progress);
            history.checkpoints.push(checkpoint);
            earlier.clone_from(&model);
        }
        file::save(&path, &model, &history)?;
        if let (true, Some(checkpoint)) = (is_measured, history.checkpoints.last()) {
            tell(Event::Measured(checkpoint));
        }
    }
    Ok(history)
}

/// Makes the folder, and keeps other trainings out of it until the file is dropped.
fn claim(folder: &Path) -> Result<File, Error> {
    fs::create_dir_all(folder).map_err(Error::at(folder))?;
    let mut entries = fs::read_dir(folder).map_err(Error::at(folder))?.flatten();
    let is_seen = |entry: fs::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    if entries.any(is_seen) && !folder.join(FILE_NAME).exists() {
        return Err(Error::Occupied);
    }
    let path = folder.join(".lock");
    let file = File::create(&path).map_err(Error::at(&path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::Busy),
        Err(TryLockError::Error(cause)) => Err(Error::Io { path, cause }),
    }
}

fn measure(
    plan: &Plan,
    [model, earlier]: [&Model; 2],
    progress: Progress,
    seed: u64,
) -> Checkpoint {
    let (start, against) = (plan.start, Default::default());
    let mut checkpoint = Checkpoint { progress, against };
    let opponents = [Opponent::Random, Opponent::Mcts, Opponent::Earlier(earlier)];
    for (name, opponent) in OPPONENTS.into_iter().zip(opponents) {
        let (score, cost) = Match {
            start,
            model,
            opponent,
            seed,
        }
        .play(plan.length.allowance());
        checkpoint.progress.seconds += cost.as_secs_f64();
        checkpoint
            .against
            .extend(score.map(|score| (name.to_owned(), score)));
    }
    checkpoint
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stops the other threads when a bug in the game unwinds one.
struct Alarm<'a>(&'a Mutex<Shared>);

impl Drop for Alarm<'_> {
    fn drop(&mut self) {
        lock(self.0).has_failed |= std::thread::panicking();
    }
}

/// What one thread keeps for itself.
struct Worker<'a> {
    /// Its copy of the shared network.
    model: Model,
    /// A lesson is studied in any one of these. The first changes nothing.
    mirrors: &'a [Mirror],
    room: Room,
    gradient: Weights,
    memory: Memory,
    /// How many lessons it has earned the study of, and not yet studied.
    owed: usize,
    rng: Rng,
}

impl<'a> Worker<'a> {
    fn new(model: &Model, mirrors: &'a [Mirror], memory_bytes: usize, seed: u32) -> Self {
        Self {
            model: model.clone(),
            mirrors,
            room: Room::default(),
            gradient: Weights::zeroed(model.weights.len()),
            memory: Memory::new(memory_bytes),
            owed: 0,
            rng: Rng::from_number(seed.into()),
        }
    }

    fn work(
        &mut self,
        plan: &Plan,
        shared: &Mutex<Shared>,
        is_pause: &(dyn Fn(&Progress) -> bool + Sync),
        tell: &(dyn Fn(Event) + Sync),
    ) {
        let (_alarm, mut watch) = (Alarm(shared), Stopwatch::start());
        let (mut tree, mut progress) = (Tree::default(), lock(shared).progress);
        let reuse = if plan.start.has_long_views() {
            PYTHON_REUSE
        } else {
            REUSE
        };
        while !is_pause(&progress) {
            let lessons = play_game(plan.start, &self.model, &mut tree, &mut self.rng);
            let count = lessons.len();
            self.memory.add(lessons);
            self.owed += reuse * count;
            let done = plan.length.done(&progress) as f32;
            while self.owed >= BATCH {
                self.owed -= BATCH;
                self.study(shared, RATES[0] + done * (RATES[1] - RATES[0]));
            }
            let seconds = watch.lap().as_secs_f64();
            let mut shared = lock(shared);
            shared.progress.seconds += seconds;
            shared.progress.games += 1;
            shared.progress.positions += count as u64;
            if shared.has_failed {
                return;
            }
            progress = shared.progress;
            drop(shared);
            tell(Event::Progressed(progress));
        }
    }

    /// Takes one step of the shared network.
    fn study(&mut self, shared: &Mutex<Shared>, rate: f32) {
        // The others have stepped meanwhile, and a gradient is the better for being fresh.
        self.model
            .weights
            .copy_from_slice(&lock(shared).optimiser.weights);
        self.room.reset(&self.model);
        for lesson in self.memory.draw(BATCH, &mut self.rng) {
            let mirror = &self.mirrors[self.rng.below(self.mirrors.len())];
            (self.model).study(lesson, mirror, &mut self.room, &mut self.gradient);
        }
        lock(shared).optimiser.step(&mut self.gradient, rate);
    }
}
