//! Bots as the user names them: where each comes from, and what it is called.

#![allow(missing_docs)]

mod archive;
mod argument;
mod build;
mod class;
mod command_line;
mod consent;
mod file_set;
mod files;
mod names;
mod old_version;
mod options;
mod owner;
mod python_file;
pub mod sdk;
mod stored;
mod unplayable;
mod warnings;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use arena_core::limits::DefaultLimits;
use arena_core::text::printable;
use arena_os::{Interpreter, RealPath};
use serde::{Deserialize, Serialize};

pub use archive::{UnpackError, ZipLimits, unpack_archive, unpack_zip};
pub use argument::{BuildAll, Lineup, bot_in, gather, gather_built};
pub use build::{
    Profile, Project, build_all, buildable_folders, compile_confined, install, is_buildable,
    library_of,
};
pub use class::{Attempt, Submission, SubmissionFiles, find_entry, list_export};
pub use command_line::{CommandLine, Protocol};
pub use consent::Consent;
pub use file_set::{ChangeDetector, EnteredFiles, FileSet, files_in};
pub use files::{cache_folder, is_archive, is_learned};
pub use names::distinct_names;
pub use owner::{System, Tag};
pub use warnings::identical_bots;

/// The most bots that play in one run. Retired builds do not count.
pub const MAX_BOTS: usize = 500;

/// Where a bot's code is. Paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "path", rename_all = "snake_case")]
pub enum Source {
    Builtin(String),
    Plugin(PathBuf),
    /// A class with a `choose` method, or a course agent.
    Python(PathBuf),
    /// A network from `arena train`. It is data, which the arena's own code plays.
    Learned(PathBuf),
    /// It stores its own `kind` and `path`.
    #[serde(untagged)]
    Command(CommandLine),
}

impl Source {
    fn of_file(path: PathBuf) -> Self {
        if files::is_python_file(&path) {
            Self::Python(path)
        } else if is_learned(&path) {
            Self::Learned(path)
        } else {
            Self::Plugin(path)
        }
    }

    /// The file that the bot is known by.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Builtin(_) => None,
            Self::Plugin(path) | Self::Python(path) | Self::Learned(path) => Some(path),
            Self::Command(line) => Some(&line.path),
        }
    }

    /// The files that the user named, less an interpreter.
    fn main_files(&self) -> Vec<&Path> {
        match self {
            Self::Command(line) => line.files().skip(line.is_interpreter().into()).collect(),
            _ => self.file().into_iter().collect(),
        }
    }

    /// Whether one of those is a tool on this machine, whose neighbours are none of the bot's.
    fn is_installed(&self, file: &Path) -> bool {
        matches!(self, Self::Command(line) if line.is_installed() && files::resolved(&line.program) == file)
    }

    pub fn default_limits(&self) -> DefaultLimits {
        match self {
            Self::Command(line) if line.protocol != Protocol::Exec => DefaultLimits::ENGINE,
            _ => DefaultLimits::USUAL,
        }
    }

    /// The Python that the bot runs on, if any. An error gives the cause and the remedy.
    pub fn python(&self) -> Result<Option<Interpreter>, String> {
        match self {
            Self::Builtin(_) | Self::Plugin(_) | Self::Learned(_) => Ok(None),
            Self::Python(_) => Interpreter::for_bots().map(Some),
            Self::Command(line) => Ok(line.python()),
        }
    }
}

/// What tells one version of a bot from another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Build {
    /// As formats 1 and 2 have it.
    Partial {
        hash: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        build: Option<String>,
    },
    /// The hash of the bot's set of files, or of a house bot's source.
    Files { build: String },
}

impl std::fmt::Display for Build {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Partial { hash, build } => f.write_str(build.as_ref().unwrap_or(hash)),
            Self::Files { build } => f.write_str(build),
        }
    }
}

/// One build of a bot, with its options.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bot {
    /// The name that it would like: its `name=` option, its owner's name, or its file's stem.
    pub label: String,
    #[serde(flatten)]
    pub source: Source,
    pub options: BTreeMap<String, String>,
    /// The files and folders that are its own beyond those that its source leads to: its folder,
    /// and what `with=` and its options name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub with: Vec<PathBuf>,
    #[serde(flatten)]
    pub build: Build,
    #[serde(skip)]
    pub entered_files: EnteredFiles,
    /// For a bot that was entered as a folder or a zip, or in an export: whose it is, as a path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<PathBuf>,
    /// How the user wrote it, for messages.
    pub argument: String,
}

impl Bot {
    /// A house bot with no options, or a player that is no code at all.
    pub fn builtin(name: &str) -> Self {
        let source = Source::Builtin(name.to_owned());
        Self {
            label: name.to_owned(),
            build: FileSet::default().build(&source),
            source,
            options: BTreeMap::new(),
            with: Vec::new(),
            entered_files: EnteredFiles::default(),
            origin: None,
            argument: name.to_owned(),
        }
    }

    /// Where it was entered. Equal bytes from two places are two entrants.
    pub fn place(&self) -> Option<&Path> {
        self.origin.as_deref().or(self.source.file())
    }

    /// Whether both were entered at one place, however its path was written.
    pub fn has_place_of(&self, other: &Self) -> bool {
        let resolve = |path: &Path| {
            let whole = path.real_path().ok();
            whole.or_else(|| Some(path.parent()?.real_path().ok()?.join(path.file_name()?)))
        };
        let is_same = |ours: Option<&Path>, theirs: Option<&Path>| {
            let resolved = || ours.and_then(resolve).zip(theirs.and_then(resolve));
            ours == theirs || resolved().is_some_and(|(ours, theirs)| ours == theirs)
        };
        if self.origin.is_some() && other.origin.is_some() {
            return is_same(self.place(), other.place());
        }
        is_same(self.source.file(), other.source.file())
    }

    /// Whether both are the same build from the same place, however they were written.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.has_label_of(other) && self.is_same_build(other) && self.has_place_of(other)
    }
}

/// A bot that cannot play.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftOut {
    /// The name that it would have liked.
    pub name: String,
    pub argument: String,
    /// The cause and the remedy.
    pub cause: String,
}

impl LeftOut {
    /// A bot that was found, but does not load.
    pub fn of(bot: &Bot, cause: &str) -> Self {
        Self::named(&bot.label, &bot.argument, cause)
    }

    fn named(name: &str, argument: &str, cause: &str) -> Self {
        Self {
            name: printable(name),
            argument: printable(argument),
            cause: printable(cause),
        }
    }
}

impl std::fmt::Display for LeftOut {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.argument, self.cause)
    }
}
