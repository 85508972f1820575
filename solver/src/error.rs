//! Why a table cannot be used.

use std::io;
use std::path::{Path, PathBuf};

use thiserror::Error;

/// A table that cannot be found, trusted or written. The message names the remedy.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum TableError {
    /// Nobody has solved this number of pieces yet.
    #[error("there is no solved table at {}; build it with `{}`", path.display(), command(*pieces))]
    Missing {
        /// Where the table would be.
        path: PathBuf,
        /// Tokens a side.
        pieces: usize,
    },
    /// The file is cut, damaged or of another format.
    #[error(
        "the table {} is {flaw}; delete it and run `{}`",
        path.display(),
        command(*pieces)
    )]
    Damaged {
        /// The table.
        path: PathBuf,
        /// Tokens a side.
        pieces: usize,
        /// What is wrong with it.
        flaw: &'static str,
    },
    /// Ur cannot be played with this number of pieces.
    #[error("Ur has 1 to 7 pieces a side, not {0}")]
    Pieces(usize),
    /// The user has no home folder.
    #[error("there is no home folder to keep solved tables in; set ARENA_DATA to a folder")]
    NoFolder,
    /// The system refused to read or write.
    #[error("cannot use {}: {cause}; ARENA_DATA sets where solved tables are kept", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
}

impl TableError {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        let path = path.to_owned();
        |cause| Self::Io { path, cause }
    }
}

fn command(pieces: usize) -> String {
    match pieces {
        games::ur::MAX_PIECES => "arena solve ur".to_owned(),
        _ => format!("arena solve ur --set pieces={pieces}"),
    }
}
