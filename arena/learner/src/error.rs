//! What can go wrong.

use std::io;
use std::path::{Path, PathBuf};

/// Why a game is not learned, or a learned bot does not play. Each message gives the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The game is of a kind that the learner does not take.
    #[error("cannot learn this game: {0}")]
    Unlearnable(String),
    /// The network was made for another game, or for other options.
    #[error(
        "it has learned {learned}, and not {wanted}; give its game and options with --game and --set, or train another in a new folder"
    )]
    OtherGame {
        /// The game in the file.
        learned: String,
        /// The game at hand.
        wanted: String,
    },
    /// The file is not as the learner wrote it.
    #[error("it is damaged, or was not written by `arena train`; copy it again, or train anew")]
    Damaged,
    /// The file is of a format that came after this arena.
    #[error("it has format {0}, which this arena does not read; install a newer arena")]
    Newer(u32),
    /// The folder to train in is used for something else.
    #[error("it holds other files; name a new folder with --out")]
    Occupied,
    /// The folder is being trained in.
    #[error("another `arena train` is at work in it; wait for that one, or stop it")]
    Busy,
    /// The bot was given an option that it does not take.
    #[error("declined: {0}")]
    Declined(#[from] games::OptionError),
    /// The system would not start the threads.
    #[error("cannot start the threads: {0}; ask for fewer with --threads")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    /// A file could not be read or written.
    #[error("cannot use {}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl Error {
    pub(crate) fn unlearnable(cause: impl Into<String>) -> Self {
        Self::Unlearnable(cause.into())
    }

    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }
}
