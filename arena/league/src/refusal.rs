//! Errors that are the asker's to mend. The site shows these, and keeps all others for the staff.

use std::io;

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    /// The HTTP status.
    pub status: u16,
    pub message: String,
}

macro_rules! constructors {
    ($($name:ident = $status:literal),*) => {$(
        pub fn $name(message: impl Into<String>) -> Self {
            Self { status: $status, message: message.into() }
        }
    )*};
}

impl Refusal {
    constructors!(
        invalid = 400,
        unauthorized = 401,
        forbidden = 403,
        not_found = 404,
        too_slow = 408,
        conflict = 409,
        too_large = 413,
        unusable = 422,
        too_many = 429,
        unavailable = 503
    );
}

pub fn is_full_disk(error: &anyhow::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    error.chain().any(|cause| {
        let kind = cause.downcast_ref().map(io::Error::kind);
        let sql = cause.downcast_ref::<rusqlite::Error>();
        matches!(kind, Some(StorageFull | QuotaExceeded | FileTooLarge))
            || sql.and_then(|sql| sql.sqlite_error_code()) == Some(rusqlite::ErrorCode::DiskFull)
    })
}
