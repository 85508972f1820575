//! The file of a game of the user's own.

use std::path::Path;
use std::{fs, io};

use arena_core::text::printable;
use serde::{Deserialize, Serialize};

const MAX_FILE_BYTES: u64 = 1 << 30;

/// One build of a game. It is the same build wherever it is moved.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
pub struct GameFile {
    /// Absolute, and through no link.
    pub path: String,
    /// Of its bytes.
    pub hash: String,
}

/// A file that cannot serve as a game.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the game {}: {}", printable(path), printable(cause))]
pub struct LoadError {
    pub(crate) path: String,
    /// The cause and the remedy.
    pub(crate) cause: String,
}

impl PartialEq for GameFile {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl GameFile {
    /// The build at a path, with its bytes. None of its code runs.
    pub(crate) fn read(path: &Path) -> Result<(Self, Vec<u8>), String> {
        let unreadable = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => {
                "no such file; check the path, or make it with `arena build`".to_owned()
            }
            _ => format!("cannot read it: {error}"),
        };
        let path = path.canonicalize().map_err(unreadable)?;
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
            return Err("it is not a library; name the .so file that `arena build` makes".into());
        }
        let bytes = fs::read(&path).map_err(unreadable)?;
        let path = path.to_str().ok_or("its path is not UTF-8; rename it")?;
        let (path, hash) = (path.to_owned(), format!("blake3:{}", blake3::hash(&bytes)));
        Ok((Self { path, hash }, bytes))
    }

    /// The bytes of this build. It fails if that is no longer at its path.
    pub fn verify(&self) -> Result<Vec<u8>, LoadError> {
        let cause = match Self::read(Path::new(&self.path)) {
            Ok((found, bytes)) if found == *self && found.path == self.path => return Ok(bytes),
            Ok(_) => "it has been built again or replaced since the run began",
            Err(_) => "it is no longer there",
        };
        Err(LoadError {
            path: self.path.clone(),
            cause: format!("{cause}; name the run's build with --game, or put it back"),
        })
    }
}
