//! A file, and its text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::header::Header;
use crate::line_ends::LineFeeds;
use crate::rows::Rows;

/// The header is looked for in this many bytes.
const START_BYTES: u64 = 64 * 1024;

/// Why a file is no sheet.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// It cannot be read at all.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is empty, or is not text. This says which, and what to do.
    #[error("{0}")]
    NoText(&'static str),
}

/// A text file that can be read more than once, though by one reader at a time.
pub struct Sheet(Source);

enum Source {
    /// Not kept open, since a thousand files may be named at once.
    At(PathBuf),
    /// A temporary copy of what came through a pipe.
    Copy(File),
    Memory(Arc<[u8]>),
}

impl Sheet {
    /// Opens a file of any size. The path `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let copy = |from: &mut dyn Read| -> io::Result<Source> {
            let mut copy = tempfile::tempfile()?;
            io::copy(from, &mut copy)?;
            Ok(Source::Copy(copy))
        };
        Self::checked(if path == Path::new("-") {
            copy(&mut io::stdin())?
        } else if path.is_file() {
            Source::At(path.into())
        } else {
            copy(&mut File::open(path)?)?
        })
    }

    /// Takes a file that is in memory.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, OpenError> {
        Self::checked(Source::Memory(bytes.into()))
    }

    fn checked(source: Source) -> Result<Self, OpenError> {
        let sheet = Self(source);
        let start = sheet.start()?;
        // A power cut can leave zeros at the end of a text.
        let written = start.iter().rposition(|byte| !b"\0\n\t ".contains(byte));
        Err(OpenError::NoText(
            match &start[..written.map_or(0, |last| last + 1)] {
                [] => "the file is empty",
                [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                    "this is a workbook or an archive; save the sheet as CSV, or unpack it"
                }
                [0x1f, 0x8b, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] => "this is compressed; unpack it",
                text if text.contains(&0) => "its text is not UTF-8; save it as \"CSV UTF-8\"",
                _ => return Ok(sheet),
            },
        ))
    }

    fn lines(&self) -> io::Result<LineFeeds<Box<dyn Read>>> {
        let bytes: Box<dyn Read> = match &self.0 {
            Source::At(path) => Box::new(File::open(path)?),
            Source::Copy(file) => {
                let mut file = file.try_clone()?;
                file.rewind()?;
                Box::new(file)
            }
            Source::Memory(bytes) => Box::new(Cursor::new(Arc::clone(bytes))),
        };
        let mut decoder = DecodeReaderBytesBuilder::new();
        let text = decoder.utf8_passthru(true).strip_bom(true).build(bytes);
        Ok(LineFeeds::new(Box::new(text)))
    }

    /// The whole text, with each line ended by one line feed. UTF-16 is turned into UTF-8.
    pub fn text(&self) -> io::Result<impl BufRead + use<>> {
        Ok(BufReader::with_capacity(1 << 16, self.lines()?))
    }

    /// The first 64 KiB of [`text`](Self::text).
    pub fn start(&self) -> io::Result<Vec<u8>> {
        let mut start = Vec::new();
        self.lines()?.take(START_BYTES).read_to_end(&mut start)?;
        Ok(start)
    }

    /// What may be the header: each of the first 100 lines in turn, split at each delimiter.
    pub fn headers(&self) -> io::Result<impl Iterator<Item = Header> + use<>> {
        Ok(Header::candidates(self.start()?))
    }

    /// The rows under one of the [`headers`](Self::headers).
    pub fn rows<'a>(&self, header: &'a Header) -> io::Result<Rows<'a>> {
        Rows::new(self.lines()?, header)
    }
}
