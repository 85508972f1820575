//! Errors that are the asker's to mend. The site shows these, and keeps all others for the staff.

use std::io;

/// Why something was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The request is malformed.
    Invalid,
    /// The asker is not known.
    Unauthorized,
    /// The asker may not do this.
    Forbidden,
    /// What is asked for does not exist.
    NotFound,
    /// The request took too long to arrive.
    TooSlow,
    /// It cannot be done as things stand.
    Conflict,
    /// A file is past a limit of size.
    TooLarge,
    /// A file is not what it must be.
    Unusable,
    /// The asker is past a limit of rate.
    TooMany,
    /// This machine cannot do it.
    Unavailable,
}

/// An error whose message is for the asker.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    /// Why it was refused.
    pub kind: Kind,
    /// The cause, and what to do.
    pub message: String,
}

macro_rules! constructors {
    ($($name:ident = $kind:ident),*) => {$(
        #[doc = concat!("A refusal of the kind [`Kind::", stringify!($kind), "`].")]
        pub fn $name(message: impl Into<String>) -> Self {
            Self { kind: Kind::$kind, message: message.into() }
        }
    )*};
}

impl Refusal {
    constructors!(
        invalid = Invalid,
        unauthorized = Unauthorized,
        forbidden = Forbidden,
        not_found = NotFound,
        too_slow = TooSlow,
        conflict = Conflict,
        too_large = TooLarge,
        unusable = Unusable,
        too_many = TooMany,
        unavailable = Unavailable
    );
}

/// Whether an error comes of a disk, or a quota, that is full.
pub fn is_full_disk(error: &anyhow::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    error.chain().any(|cause| {
        let kind = cause.downcast_ref().map(io::Error::kind);
        let sql = cause.downcast_ref::<rusqlite::Error>();
        matches!(kind, Some(StorageFull | QuotaExceeded | FileTooLarge))
            || sql.and_then(|sql| sql.sqlite_error_code()) == Some(rusqlite::ErrorCode::DiskFull)
    })
}
