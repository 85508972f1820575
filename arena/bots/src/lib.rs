//! Bots as the user names them: where each comes from, and what it is called.

#![allow(missing_docs)]

mod argument;
mod build;
mod command_line;
mod folder;
mod interpreter;
mod names;
pub mod sdk;
mod strongest;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use arena_core::limits::DefaultLimits;
use serde::{Deserialize, Serialize};

pub use argument::{Lineup, gather};
pub use build::{build, buildable_folders, is_buildable, library_of};
pub use command_line::{CommandLine, Protocol};
pub use interpreter::Interpreter;
pub use names::distinct_names;
pub use strongest::strongest_library;

/// The most bots in one run, older builds included.
pub const MAX_BOTS: usize = 500;

/// Where a bot's code is. Paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "path", rename_all = "snake_case")]
pub enum Source {
    Builtin(String),
    Plugin(PathBuf),
    /// A class with a `choose` method, or a course agent.
    Python(PathBuf),
    /// It stores its own `kind` and `path`.
    #[serde(untagged)]
    Command(CommandLine),
}

/// The inode, size and time of each of a bot's files.
pub type Stamp = Vec<(u64, u64, i64, i64)>;

impl Source {
    /// The file that the bot is known by.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Builtin(_) => None,
            Self::Plugin(path) | Self::Python(path) => Some(path),
            Self::Command(line) => Some(&line.path),
        }
    }

    /// The files whose content is the bot.
    fn files(&self) -> Vec<&Path> {
        match self {
            Self::Command(line) => line.files().collect(),
            _ => self.file().into_iter().collect(),
        }
    }

    pub fn default_limits(&self) -> DefaultLimits {
        match self {
            Self::Command(line) if line.protocol == Protocol::Qtp => DefaultLimits::ENGINE,
            _ => DefaultLimits::USUAL,
        }
    }

    /// The Python that the bot runs on, if any. An error gives the cause and the remedy.
    pub fn python(&self) -> Result<Option<Interpreter>, String> {
        match self {
            Self::Builtin(_) | Self::Plugin(_) => Ok(None),
            Self::Python(_) => Interpreter::for_bots().map(Some),
            Self::Command(line) => Ok(line.python()),
        }
    }

    /// Tells one build of a bot from another.
    pub fn hash(&self) -> io::Result<String> {
        let mut hasher = blake3::Hasher::new();
        match self {
            Self::Builtin(_) => return Ok("builtin".to_owned()),
            Self::Command(line) => serde_json::to_writer(&mut hasher, &line.arguments)?,
            Self::Plugin(_) | Self::Python(_) => {}
        }
        for path in self.files() {
            hasher.update_reader(File::open(path)?)?;
        }
        Ok(format!("blake3:{}", hasher.finalize()))
    }

    /// Changes when a file is written or replaced, and is far cheaper than the hash.
    pub fn stamp(&self) -> Option<Stamp> {
        let stamp = |path| {
            let file = fs::metadata(path).ok()?;
            Some((file.ino(), file.size(), file.mtime(), file.mtime_nsec()))
        };
        self.files().into_iter().map(stamp).collect()
    }
}

/// One build of a bot, with its options.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bot {
    /// The name that it would like: its `name=` option, or its file's stem.
    pub label: String,
    #[serde(flatten)]
    pub source: Source,
    pub options: BTreeMap<String, String>,
    pub hash: String,
    /// How the user wrote it, for messages.
    pub argument: String,
}

impl Bot {
    /// Whether both are the same file with the same options, however they were written.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let file = |bot: &Self| bot.source.file().map(fs::canonicalize).and_then(Result::ok);
        (&self.label, &self.options, &self.hash, file(self))
            == (&other.label, &other.options, &other.hash, file(other))
    }
}

/// A bot that cannot play.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftOut {
    pub argument: String,
    /// The cause and the remedy.
    pub cause: String,
}

impl LeftOut {
    pub fn new(argument: &str, cause: &str) -> Self {
        Self {
            argument: arena_core::text::printable(argument),
            cause: arena_core::text::printable(cause),
        }
    }
}

impl std::fmt::Display for LeftOut {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.argument, self.cause)
    }
}
