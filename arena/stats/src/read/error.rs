//! Why a file of results is unusable.

use std::io;

/// A file of results that cannot be used, with the cause.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot read {file}")]
    Io { file: String, source: io::Error },
    #[error("{file}: {cause}")]
    File { file: String, cause: String },
    #[error("{file}, line {line}: {cause}")]
    Row {
        file: String,
        line: u64,
        cause: String,
    },
}
