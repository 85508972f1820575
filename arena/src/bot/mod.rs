//! Bots as the user names them: where each comes from, and what it is called.

mod argument;
mod build;
mod names;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use argument::{Lineup, gather};
pub use build::{build, buildable_folders};
pub use names::distinct_names;

use crate::limits::Guards;

/// The most bots in one run, older builds included.
pub const MOST_BOTS: usize = 500;

/// Where a bot's code is. Paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "path", rename_all = "snake_case")]
pub enum Source {
    Builtin(String),
    Plugin(PathBuf),
}

impl Source {
    /// The file whose content is the bot.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Builtin(_) => None,
            Self::Plugin(path) => Some(path),
        }
    }

    pub fn guards(&self) -> Guards {
        Guards::USUAL
    }

    /// Tells one build of a bot from another.
    pub fn hash(&self) -> io::Result<String> {
        let Some(path) = self.file() else {
            return Ok("builtin".to_owned());
        };
        let hash = blake3::Hasher::new()
            .update_reader(File::open(path)?)?
            .finalize();
        Ok(format!("blake3:{hash}"))
    }

    /// Changes when the file is written or replaced, and is far cheaper than its hash.
    pub fn stamp(&self) -> Option<(u64, u64, i64, i64)> {
        let file = fs::metadata(self.file()?).ok()?;
        Some((file.ino(), file.size(), file.mtime(), file.mtime_nsec()))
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
            argument: crate::text::printable(argument),
            cause: crate::text::printable(cause),
        }
    }
}

impl std::fmt::Display for LeftOut {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.argument, self.cause)
    }
}
