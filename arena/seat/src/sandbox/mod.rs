//! What a seat's process may do. The arena works this out once for each bot, and each of the bot's
//! processes takes it on before any of the bot's code runs.

mod grants;
mod programs;

use std::env;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use arena_bots::Source;
use serde::{Deserialize, Serialize};

pub use grants::Grants;

use crate::os;

/// The variables that a bot keeps. Any other might hold the seed, or a password.
const VARIABLES: [&str; 7] = [
    "HOME",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "LD_LIBRARY_PATH",
    "PATH",
    "TZ",
];

/// What one kind of bot needs, beyond the system's libraries and the solved tables.
#[derive(Debug, Default)]
pub struct Needs {
    /// The bot's own folders. They are searched, and what may hold a seed stays hidden.
    pub folders: Vec<PathBuf>,
    /// Files, and folders that no run is kept in, such as an interpreter's. They are not searched.
    pub installed: Vec<PathBuf>,
    /// More variables to keep.
    pub variables: &'static [&'static str],
    /// Whether it may start processes, from any file that it may read.
    pub starts_processes: bool,
}

impl Needs {
    fn of(source: &Source) -> Self {
        match source {
            Source::Builtin(_) => Self::default(),
            Source::Plugin(path) => Self::of_file(path),
            Source::Python(file) => Self::of_python_bot(file),
            Source::Command(line) => Self::of_command(line),
        }
    }

    /// A file and its folder; for a link, the folder at each of its ends.
    fn of_file(path: &Path) -> Self {
        let ends = [Some(path.to_owned()), path.canonicalize().ok()];
        let folder = |file: PathBuf| file.parent().map(Path::to_owned);
        Self {
            folders: ends.into_iter().flatten().filter_map(folder).collect(),
            installed: vec![path.to_owned()],
            ..Self::default()
        }
    }
}

/// All that holds one bot's processes.
#[derive(Debug, Serialize, Deserialize)]
pub struct Confinement {
    /// The id of the arena's process.
    arena: u32,
    pub starts_processes: bool,
    /// The bot's limit, in bytes.
    pub memory: u64,
    /// `None` with the sandbox off.
    grants: Option<Grants>,
    #[serde(skip)]
    environment: Vec<(&'static str, OsString)>,
}

impl Confinement {
    /// Only what keeps the machine safe from accidents.
    pub fn loose(source: &Source, memory: u64) -> Self {
        Self {
            arena: std::process::id(),
            starts_processes: Needs::of(source).starts_processes,
            memory,
            grants: None,
            environment: Vec::new(),
        }
    }

    /// The whole sandbox. `run_folder` need not exist yet.
    pub fn sandbox(source: &Source, memory: u64, run_folder: &Path) -> Self {
        let mut needs = Needs::of(source);
        let names = VARIABLES.iter().chain(needs.variables);
        let kept = names.filter_map(|&name| Some((name, env::var_os(name)?)));
        let mut environment: Vec<_> = kept.collect();
        if let Ok(tables) = solver::data_folder() {
            environment.push(("ARENA_DATA", tables.clone().into()));
            needs.folders.push(tables);
        }
        let libraries = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let libraries = env::split_paths(&libraries).filter(|path| path.is_absolute());
        needs.installed.extend(libraries);
        Self {
            grants: Some(Grants::new(&needs, run_folder)),
            environment,
            ..Self::loose(source, memory)
        }
    }

    /// The bytes that one process may ask for, used or not. The limit itself is on what is used,
    /// so this leaves room for vectors that double, for threads' stacks, and for the heaps that
    /// interpreters reserve.
    pub fn max_reserved(&self) -> u64 {
        let room = if self.starts_processes { 2048 } else { 256 };
        2 * self.memory + (room << 20)
    }

    /// Gives a seat's process its environment.
    pub fn prepare(&self, command: &mut Command) {
        if self.grants.is_some() {
            command.env_clear().envs(self.environment.iter().cloned());
        }
    }

    /// Confines this process for good. It must have only one thread.
    pub fn enter(&self) -> io::Result<()> {
        os::die_with(self.arena)?;
        if self.starts_processes {
            os::start_keeper()?;
        }
        os::limit_resources(self.max_reserved())?;
        let Some(grants) = &self.grants else {
            return Ok(());
        };
        os::confine(grants, self.starts_processes).map_err(|error| {
            io::Error::other(format!(
                "cannot set up the sandbox: {error}; --no-sandbox does without it"
            ))
        })
    }
}
