//! A league's folder, opened.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, RwLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use arena_os::RealPath;
use games::Options;
use tempfile::TempDir;

use crate::settings::Settings;
use crate::staff_bots::enter_staff_bots;
use crate::store::matches::MAX_SEATS;
use crate::store::{Connection, Db, Store};
use crate::{child, files, secret, time};

/// The file of settings.
pub const SETTINGS: &str = "league.toml";
/// The database.
pub const DATABASE: &str = "league.db";
/// Each upload as it came, named for its hash.
pub const UPLOADS: &str = "uploads";
/// Each accepted upload, unpacked and built, named for its id.
pub const BOTS: &str = "bots";
/// Locks and unfinished files, which no backup needs.
pub const WORK: &str = "work";
/// What Rust bots depend on, compiled. It is made again if it is missing.
pub const RUST_KIT: &str = "work/rust-kit";
/// The lock that is held while a final is played.
pub(crate) const FINAL_LOCK: &str = "final";
const SCRATCH_PREFIX: &str = "scratch-";
const MAX_PROBLEMS: usize = 20;
/// Settings that are not sound are tried again, as what they lack may be a file.
const RETRY_SETTINGS: Duration = Duration::from_secs(10);

/// The settings in force.
#[derive(Clone)]
struct Loaded {
    settings: Arc<Settings>,
    seats: usize,
    game_summary: &'static str,
    code_bits: u32,
}

/// The text of the settings that was last read.
struct Read {
    text: String,
    /// When it was first and last found unsound, and why.
    problem: Option<(i64, Instant, String)>,
}

/// A league, which many threads and processes may use at once.
pub struct League {
    folder: PathBuf,
    program: PathBuf,
    store: Store,
    loaded: RwLock<Loaded>,
    read: Mutex<Read>,
    problems: Mutex<VecDeque<(i64, String)>>,
    warn: Box<dyn Fn(&str) + Send + Sync>,
    stop: Arc<AtomicBool>,
    news: (Mutex<()>, Condvar),
}

impl League {
    /// Makes a league in a new or empty folder, and gives the staff's token.
    ///
    /// `program` is the `arena` command. Each of `options` is `KEY=VALUE`.
    pub fn create(folder: &Path, program: &Path, game: &str, options: &[String]) -> Result<String> {
        let shown = folder.display();
        ensure!(
            !folder.join(DATABASE).exists(),
            "{shown} is a league already; `arena league token {shown} --staff` gives a new token"
        );
        ensure!(
            fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_none()),
            "{shown} is not empty; name a new folder"
        );
        let text = |title: &str, game: &str| Settings::template(title, game, options);
        load(Path::new("."), program, &text("", game)?)?;

        let made = fs::create_dir_all(folder);
        made.with_context(|| format!("cannot make {shown}"))?;
        arena_os::set_mode(folder, 0o700)?;
        let mut game = game.to_owned();
        if Path::new(&game).is_file() {
            let copy = if game.to_lowercase().ends_with(".py") {
                "./game.py"
            } else {
                "./game.so"
            };
            fs::copy(&game, folder.join(copy))?;
            game = copy.to_owned();
        }
        let title = folder.real_path()?;
        let title = title.file_name().unwrap_or_default().to_string_lossy();
        fs::write(folder.join(SETTINGS), text(&title, &game)?)?;
        let token = secret::new();
        Store::create(&folder.join(DATABASE), &token)?;
        files::sync_tree(folder)?;
        Ok(token)
    }

    /// Makes a league with the teams, the students and all the tokens of the league in `earlier`.
    pub fn create_for_class(
        folder: &Path,
        program: &Path,
        game: &str,
        options: &[String],
        earlier: &Path,
    ) -> Result<()> {
        open_store(earlier)?;
        Self::create(folder, program, game, options)?;
        open_store(folder)?.take_class_of(&earlier.join(DATABASE))
    }

    /// Opens a league. All work on it ends soon after `stop` is set, and `warn` is told of each
    /// problem that does not end it.
    pub fn open(
        folder: &Path,
        program: &Path,
        stop: Arc<AtomicBool>,
        warn: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<Self> {
        let store = open_store(folder)?;
        let folder = folder.real_path()?;
        for name in [UPLOADS, BOTS, WORK] {
            arena_os::create_private_folder(&folder.join(name))?;
        }
        let path = folder.join(SETTINGS);
        let context = || format!("cannot use {}", path.display());
        let text = fs::read_to_string(&path).with_context(context)?;
        let loaded = load(&folder, program, &text).with_context(context)?;
        enter_staff_bots(&folder, &store, &loaded.settings).with_context(context)?;
        Ok(Self {
            folder,
            program: program.into(),
            store,
            loaded: RwLock::new(loaded),
            read: Mutex::new(Read {
                text,
                problem: None,
            }),
            problems: Mutex::default(),
            warn: Box::new(warn),
            stop,
            news: Default::default(),
        })
    }

    /// Takes up a change to the settings. If they are not sound, the old ones stay in force.
    pub fn reload_settings(&self) {
        let mut read = self.read.lock().unwrap();
        // An editor may empty or remove the file for a moment while it saves.
        let text = fs::read_to_string(self.path(SETTINGS)).unwrap_or_default();
        let is_due = read
            .problem
            .as_ref()
            .is_some_and(|(_, tried, _)| tried.elapsed() > RETRY_SETTINGS);
        if text.is_empty() || text == read.text && !is_due {
            return;
        }
        let loaded = load(&self.folder, &self.program, &text).and_then(|loaded| {
            enter_staff_bots(&self.folder, &self.store, &loaded.settings)?;
            Ok(loaded)
        });
        let earlier = read.problem.take();
        match loaded {
            Ok(loaded) => *self.loaded.write().unwrap() = loaded,
            Err(error) => {
                let problem = format!("the change to {SETTINGS} is not in force: {error:#}");
                let since = earlier
                    .filter(|(.., known)| *known == problem)
                    .map(|(since, ..)| since);
                if since.is_none() {
                    (self.warn)(&problem);
                }
                read.problem = Some((since.unwrap_or_else(time::now), Instant::now(), problem));
            }
        }
        read.text = text;
    }

    /// An error unless this text could be the settings.
    pub(crate) fn try_settings(&self, text: &str) -> Result<()> {
        let settings = load(&self.folder, &self.program, text)?.settings;
        let in_force = self.settings();
        let is_new = |bot: &&String| in_force.staff_bots.values().all(|known| known != *bot);
        for bot in settings.staff_bots.values().filter(is_new) {
            let mut check = self.arena();
            check.args(["check", bot, "--games", "1"]);
            let ended = child::run(check.args(settings.flags()), &|| self.is_stopping())?;
            ensure!(
                ended.status.success(),
                "`{bot}` cannot play this game; `arena check {bot}` says why"
            );
        }
        Ok(())
    }

    /// Does some work in one transaction, and wakes the workers.
    pub fn change<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut db = self.db()?;
        let db = db.transaction()?;
        let result = work(&db)?;
        db.commit()?;
        self.wake();
        Ok(result)
    }

    /// The width of a move's code in a run's record.
    pub(crate) fn code_bits(&self) -> u32 {
        self.loaded.read().unwrap().code_bits
    }

    /// The cores that games are played on.
    pub(crate) fn cores(&self) -> usize {
        let all = || std::thread::available_parallelism().map_or(1, usize::from);
        self.settings()
            .rounds
            .threads
            .map_or_else(all, |threads| threads.get().into())
    }

    /// The settings in force.
    pub fn settings(&self) -> Arc<Settings> {
        self.loaded.read().unwrap().settings.clone()
    }

    /// An error if the game's plugin is no longer the one that these settings were read with.
    pub fn ensure_same_game(&self, settings: &Settings) -> Result<()> {
        ensure!(
            game_hash(&self.folder, &settings.game)? == settings.game_hash,
            "no games are played, because {} has changed; restart the site, and the standings start afresh",
            settings.game
        );
        Ok(())
    }

    /// The seats of its game.
    pub fn seats(&self) -> usize {
        self.loaded.read().unwrap().seats
    }

    /// One line that describes its game.
    pub fn game_summary(&self) -> &'static str {
        self.loaded.read().unwrap().game_summary
    }

    /// A connection to its database.
    pub fn db(&self) -> Result<Db> {
        self.store.connect()
    }

    /// The whole path of something in its folder.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join(name)
    }

    /// The `arena` command, to be run in the league's folder.
    pub fn arena(&self) -> Command {
        child::command(&self.program, &self.folder)
    }

    /// The path of the `arena` command.
    pub fn program(&self) -> &Path {
        &self.program
    }

    /// A folder on the league's disk that is removed when it is dropped.
    pub fn scratch(&self) -> Result<Scratch> {
        let folder = TempDir::with_prefix_in(SCRATCH_PREFIX, self.path(WORK))?;
        let lock = File::open(&folder)?;
        lock.lock()?;
        Ok(Scratch {
            folder,
            _lock: lock,
        })
    }

    /// Removes the scratch folders of processes that were killed.
    pub fn clear_scratch(&self) -> Result<()> {
        for entry in fs::read_dir(self.path(WORK))? {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_unused = || File::open(&path).is_ok_and(|folder| folder.try_lock().is_ok());
            if name.starts_with(SCRATCH_PREFIX) && is_unused() {
                files::remove_folder_if_any(&path)?;
            }
        }
        Ok(())
    }

    /// Takes the lock of this name, unless another thread or process has it.
    pub fn try_lock(&self, name: &str) -> Result<Option<File>> {
        Ok(files::try_lock(&self.path(format!("{WORK}/{name}.lock")))?)
    }

    /// Whether any thread or process is playing a final.
    pub fn is_playing_final(&self) -> bool {
        let lock = File::open(self.path(format!("{WORK}/{FINAL_LOCK}.lock")));
        lock.is_ok_and(|lock| lock.try_lock_shared().is_err())
    }

    /// Text without the place of the league on this machine.
    pub fn without_path(&self, text: &str) -> String {
        text.replace(&format!("{}/", self.folder.display()), "")
    }

    /// Tells the staff of a problem. One that is still on their page is not told again.
    pub fn report(&self, problem: String) {
        let mut problems = self.problems.lock().unwrap();
        match problems.iter().position(|(_, known)| *known == problem) {
            Some(index) => drop(problems.remove(index)),
            None => (self.warn)(&problem),
        }
        problems.push_front((time::now(), problem));
        problems.truncate(MAX_PROBLEMS);
    }

    /// The latest problems with their times, newest first.
    pub fn problems(&self) -> Vec<(i64, String)> {
        let of_settings = self.read.lock().unwrap().problem.clone();
        let of_settings = of_settings.map(|(since, _, problem)| (since, problem));
        let others = self.problems.lock().unwrap().clone();
        of_settings.into_iter().chain(others).collect()
    }

    /// What is set to end all work on it.
    pub fn stop_flag(&self) -> &Arc<AtomicBool> {
        &self.stop
    }

    /// Whether work on it is to end.
    pub fn is_stopping(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Tells this process's idle workers that there may be work.
    pub fn wake(&self) {
        self.news.1.notify_all();
    }

    /// Waits for [`wake`](Self::wake), but not for long, as other processes make work too.
    pub fn wait_for_work(&self) {
        let guard = self.news.0.lock().unwrap();
        drop(self.news.1.wait_timeout(guard, Duration::from_millis(500)));
    }
}

/// A folder that is removed when this is dropped, or by the next server after a kill.
pub struct Scratch {
    folder: TempDir,
    _lock: File,
}

impl Scratch {
    /// The path of something in it.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

pub(crate) fn open_store(folder: &Path) -> Result<Store> {
    let (path, shown) = (folder.join(DATABASE), folder.display());
    ensure!(
        path.exists(),
        "{shown} is not a league: it has no {DATABASE}; `arena league init` makes one"
    );
    Store::open(path.real_path()?)
}

/// An error unless bots can be confined on this machine.
pub fn ensure_sandbox() -> Result<()> {
    let whole = arena_seat::sandbox_is_whole().map_err(anyhow::Error::msg);
    whole.context("without the sandbox, the league takes no uploads and plays no games")
}

/// The game's name, or the whole path of its plugin.
fn game_argument(folder: &Path, game: &str) -> String {
    let plugin = folder.join(game);
    if plugin.is_file() {
        return plugin.to_string_lossy().into();
    }
    game.to_owned()
}

/// `None` for a built-in game.
fn game_hash(folder: &Path, game: &str) -> Result<Option<String>> {
    let plugin = folder.join(game);
    let hash = plugin.is_file().then(|| secret::hash_file(&plugin));
    hash.transpose()
        .with_context(|| format!("cannot read {game}"))
}

/// Reads the settings, and has the arena itself try their game and limits.
fn load(folder: &Path, program: &Path, text: &str) -> Result<Loaded> {
    let mut settings = Settings::parse(text)?;
    settings.game_hash = game_hash(folder, &settings.game)?;
    let options = Options::parse(settings.options())?;
    let game = game_argument(folder, &settings.game);
    let game = arena_game_loader::AnyGame::load(&game)?;
    let seats =
        arena_game_loader::catch_failure(|| game.start(&options).map(|start| start.seats()));
    let (seats, game_summary) = (seats.map_err(anyhow::Error::msg)??, game.info().summary);
    ensure!(
        seats <= MAX_SEATS,
        "a league's game has at most {MAX_SEATS} seats"
    );
    let mut check = child::command(program, folder);
    check.args(["check", "builtin:random", "--games", "1"]);
    let ended = child::run(check.args(settings.flags()), &|| false)?;
    ensure!(ended.status.code() != Some(2), ended.error());
    Ok(Loaded {
        code_bits: game.info().code_bits,
        settings: Arc::new(settings),
        seats,
        game_summary,
    })
}
