//! A file of results, and errors that name it.

use std::io;
use std::path::Path;

use arena_core::text::printable;
use arena_sheet::{OpenError, Sheet};

use super::columns::Columns;
use super::error::ReadError;
use super::layout::Layout;

/// A file of results whose layout is known. It can be read more than once.
pub struct ResultsFile {
    /// Whether it is a run's own file. Each game then has an id of its own, and the last row may
    /// be unfinished.
    pub is_of_a_run: bool,
    name: String,
    pub(super) sheet: Sheet,
    pub(super) layout: Layout,
}

impl ResultsFile {
    /// The path `-` is standard input. `columns` serve if the file has them.
    pub fn open(path: &Path, columns: Option<&Columns>) -> Result<Self, ReadError> {
        let file = printable(&path.to_string_lossy());
        let opened = Sheet::open(path).and_then(|sheet| Ok((Layout::of(&sheet, columns)?, sheet)));
        match opened {
            Ok((Ok(layout), sheet)) => Ok(Self {
                is_of_a_run: false,
                name: file,
                sheet,
                layout,
            }),
            Ok((Err(cause), _)) => Err(ReadError::File { file, cause }),
            Err(OpenError::NoText(cause)) => Err(ReadError::File {
                file,
                cause: cause.into(),
            }),
            Err(OpenError::Io(source)) => Err(ReadError::Io { file, source }),
        }
    }

    pub(super) fn error_at(&self, line: u64, cause: String) -> ReadError {
        let file = self.name.clone();
        ReadError::Row { file, line, cause }
    }

    pub(super) fn failed(&self, source: io::Error) -> ReadError {
        let file = self.name.clone();
        ReadError::Io { file, source }
    }
}
