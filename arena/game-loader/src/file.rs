//! The file of a game of the user's own.

use std::path::Path;
use std::{fs, io};

use arena_core::text::{printable, printable_lines};
use arena_os::RealPath;
use serde::{Deserialize, Serialize};

const MAX_FILE_BYTES: u64 = 1 << 30;
const MAX_SOURCE_BYTES: usize = 1 << 20;

/// One build of a game. It is the same build wherever it is moved.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
pub struct GameFile {
    /// Absolute, and through no link.
    pub path: String,
    /// Of its bytes.
    pub hash: String,
    /// The whole of a game in Python, so that what stores this keeps the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

/// A file that cannot serve as a game.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the game {}: {}", printable(path), printable_lines(cause))]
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
                let build = if is_python(path) { "new-game" } else { "build" };
                format!("no such file; check the path, or make it with `arena {build}`")
            }
            _ => format!("cannot read it: {error}"),
        };
        let path = &*path.real_path().map_err(unreadable)?;
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
            return Err("it is not a library; name the .so file that `arena build` makes".into());
        }
        let bytes = fs::read(path).map_err(unreadable)?;
        let path = path.to_str().ok_or("its path is not UTF-8; rename it")?;
        let source = is_python(path).then(|| source_of(&bytes)).transpose()?;
        let hash = hash_of(source.as_ref().map_or(&bytes, String::as_bytes));
        let path = path.to_owned();
        Ok((Self { path, hash, source }, bytes))
    }

    /// The last part of its path.
    pub fn file_name(&self) -> String {
        let name = Path::new(&self.path).file_name().unwrap_or_default();
        name.to_string_lossy().into()
    }

    /// The bytes of this build. It fails if that is no longer at its path.
    pub fn verify(&self) -> Result<Vec<u8>, LoadError> {
        if let Some(source) = &self.source {
            let is_whole = hash_of(source.as_bytes()) == self.hash;
            return is_whole
                .then(|| source.clone().into())
                .ok_or_else(|| LoadError {
                    path: self.path.clone(),
                    cause: "the run's copy of it has been edited; name the game with --game"
                        .to_owned(),
                });
        }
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

fn hash_of(bytes: &[u8]) -> String {
    format!("blake3:{}", blake3::hash(bytes))
}

/// Whether a game's path is that of a Python file.
pub fn is_python(path: impl AsRef<Path>) -> bool {
    (path.as_ref().extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("py"))
}

fn source_of(bytes: &[u8]) -> Result<String, String> {
    if bytes.len() > MAX_SOURCE_BYTES {
        return Err(format!(
            "a game in Python has at most {MAX_SOURCE_BYTES} bytes"
        ));
    }
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into()),
        _ => Err("it is not UTF-8; save it as that".to_owned()),
    }
}
