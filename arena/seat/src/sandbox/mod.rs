//! What a seat's process may do. The arena works this out once for each bot, and each of the bot's
//! processes takes it on before any of the bot's code runs.

pub mod environment;
mod grants;
mod needs;
mod temp_folder;

use std::path::{Path, PathBuf};
use std::{env, io};

use arena_entrants::{Consent, FileSet, Source};
use arena_game_loader::GameFile;
use arena_os as os;
use serde::{Deserialize, Serialize};

pub use temp_folder::TempFolder;

use environment::Variables;
use grants::Grants;
use needs::Needs;

/// Whether this machine has every guard of the sandbox. The error is a sentence that says what it lacks.
pub fn sandbox_is_whole() -> Result<(), String> {
    match &os::missing_guards()[..] {
        [] => Ok(()),
        missing => Err(format!("this system {}", missing.join(", and "))),
    }
}

/// An error unless the sandbox is whole, or the user has agreed to do without what it lacks.
pub fn ensure_sandbox_or_consent() -> io::Result<()> {
    match sandbox_is_whole() {
        Err(lack) if !Consent::NoSandbox.is_given() => Err(io::Error::other(format!(
            "{lack}. If you trust the bots, add --no-sandbox; to agree once for all, {}",
            Consent::NoSandbox.how_to_give()
        ))),
        _ => Ok(()),
    }
}

/// Whether this process is itself confined, as the Python package is when a bot imports it.
pub fn is_confined() -> bool {
    std::fs::read_dir("/").is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
}

/// What is confined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Kind {
    /// One process, which can write nowhere.
    Plugin,
    /// It may start processes, from any file that it may read, and has a temporary folder.
    Program,
    /// A program that runs compilers.
    Build,
}

/// Where one seat may write.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TempPlace {
    Nowhere,
    /// In memory, in namespaces of its own.
    Memory,
    /// In a [`TempFolder`].
    Disk(PathBuf),
}

/// The limits and rights of one bot's processes.
#[derive(Debug, Serialize, Deserialize)]
pub struct Confinement {
    kind: Kind,
    /// The most bytes of memory.
    pub memory: u64,
    /// The most bytes in the temporary folder.
    pub temp_bytes: u64,
    /// `None` with the sandbox off.
    grants: Option<Grants>,
    /// Beyond those that every bot keeps.
    variables: Variables,
}

impl Confinement {
    /// Only the limits, which keep the machine safe from accidents.
    pub fn unsandboxed(source: &Source, memory: u64) -> Self {
        let kind = match source {
            Source::Builtin(_) | Source::Plugin(_) | Source::Learned(_) => Kind::Plugin,
            Source::Python(_) | Source::Command(_) => Kind::Program,
        };
        Self {
            kind,
            memory,
            temp_bytes: memory,
            grants: None,
            variables: Variables::new(),
        }
    }

    /// The whole sandbox, for a bot with these files. `run_folder` need not exist yet.
    /// `program` is the `arena` command, which under the Python package is not this process's own.
    pub fn sandbox(
        source: &Source,
        files: &FileSet,
        memory: u64,
        run_folder: &Path,
        game: Option<&GameFile>,
        program: &Path,
    ) -> Self {
        let mut needs = Needs::of(source, files);
        (needs.installed).extend(game.map(|game| PathBuf::from(&game.path)));
        let mut variables = environment::current(needs.variables);
        if let Some(folders) = files.python_path() {
            let path = env::join_paths(folders).unwrap_or_default();
            variables.retain(|(name, _)| name != "PYTHONPATH");
            variables.extend((!path.is_empty()).then(|| ("PYTHONPATH".to_owned(), path)));
        }
        if let Ok(tables) = solver::data_folder() {
            needs.add_tables(&tables);
            variables.push(("ARENA_DATA".to_owned(), tables.into()));
        }
        let mut hidden = vec![run_folder.to_owned()];
        // The command holds the house bots, which a bot could pass off as its own play.
        if !matches!(source, Source::Command(line) if line.is_arena()) {
            let path = env::var_os("PATH").unwrap_or_default();
            let on_path = env::split_paths(&path).map(|folder| folder.join("arena"));
            let commands = on_path.chain([program.to_owned()]);
            let commands = commands.chain(needs.packaged_commands.clone());
            hidden.extend(commands.filter(|path| path.is_file()));
        }
        Self {
            grants: Some(Grants::new(&needs, &hidden)),
            variables,
            ..Self::unsandboxed(source, memory)
        }
    }

    /// For compilers. They may read `tools` and the system's files, but nothing else under `hidden`.
    pub fn build(
        tools: Vec<PathBuf>,
        listable: Vec<PathBuf>,
        hidden: &Path,
        variables: Variables,
        memory: u64,
        temp_bytes: u64,
    ) -> Self {
        let needs = Needs {
            installed: tools,
            folders: listable,
            ..Needs::default()
        };
        Self {
            kind: Kind::Build,
            memory,
            temp_bytes,
            grants: Some(Grants::new(&needs, &[hidden.into()])),
            variables,
        }
    }

    pub fn is_sandboxed(&self) -> bool {
        self.grants.is_some()
    }

    pub fn starts_processes(&self) -> bool {
        self.kind != Kind::Plugin
    }

    pub fn has_temp_folder(&self) -> bool {
        self.is_sandboxed() && self.starts_processes()
    }

    /// Whether a temporary folder in memory would be mounted over files that the bot needs.
    pub fn reads_memory_folder(&self) -> bool {
        let paths = self.grants.iter().flat_map(|grants| &grants.readable);
        { paths }.any(|path| path.starts_with(os::MEMORY_FOLDER))
    }

    /// The bytes that one process may ask for, used or not. The limit itself is on what is used,
    /// so this leaves room for vectors that double, for threads' stacks, and for the heaps that
    /// interpreters reserve.
    pub fn max_reserved(&self) -> u64 {
        let room = if self.starts_processes() { 2048 } else { 256 };
        self.memory.saturating_mul(2).saturating_add(room << 20)
    }

    /// Confines this process for good.
    ///
    /// # Safety
    ///
    /// The process must have only one thread.
    pub unsafe fn enter(&self, temp: &TempPlace) -> io::Result<()> {
        let (writable, on_disk) = match temp {
            TempPlace::Nowhere => (None, None),
            TempPlace::Memory => (Some(Path::new(os::MEMORY_FOLDER)), None),
            TempPlace::Disk(path) => (Some(&**path), Some(&**path)),
        };
        let mut variables = self.variables.clone();
        if self.starts_processes() {
            variables.extend(environment::for_program(self.memory, writable));
        }
        for (name, value) in variables {
            // SAFETY: no other thread can be reading the environment.
            unsafe { env::set_var(name, value) };
        }
        // As with memory, the system's limit is above the arena's, which has the clearer message.
        let max_file = on_disk.map(|_| self.temp_bytes.saturating_mul(2));
        os::limit_resources(self.max_reserved(), max_file)?;
        let has_namespaces = matches!(temp, TempPlace::Memory);
        if has_namespaces {
            // SAFETY: there is one thread.
            unsafe { os::enter_namespaces(self.temp_bytes) }.map_err(cannot_confine)?;
        } else if self.starts_processes() {
            // SAFETY: there is one thread, and the removal opens its own files.
            unsafe { os::start_keeper(|| on_disk.into_iter().for_each(temp_folder::remove)) }?;
        }
        let Some(grants) = &self.grants else {
            return Ok(());
        };
        let rights = os::Rights {
            readable: &grants.readable,
            listable: &grants.listable,
            writable,
            starts_processes: self.starts_processes(),
            has_namespaces,
            ignores_attributes: self.kind == Kind::Build,
        };
        os::confine(&rights).map_err(cannot_confine)
    }
}

pub fn cannot_confine(error: io::Error) -> io::Error {
    io::Error::other(format!(
        "cannot set up the sandbox: {error}; --no-sandbox does without it"
    ))
}
