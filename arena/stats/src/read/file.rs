//! A file of results: its encoding, its records and their line numbers.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use arena_core::text::printable;
use csv::ByteRecord;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::columns::Columns;
use super::error::ReadError;
use super::layout::Layout;
use super::sheet::{HeaderLine, csv_reader};

/// The header is looked for in this many bytes.
const START: u64 = 64 * 1024;

/// A file of results whose layout is known. It can be read more than once.
pub struct ResultsFile {
    /// Whether it is a run's own file. Each game then has an id of its own, and the last row may
    /// be unfinished.
    pub is_of_a_run: bool,
    name: String,
    bytes: Bytes,
    layout: Layout,
}

/// Where the text is, in an encoding that agrees with ASCII.
enum Bytes {
    /// Not kept open, since a thousand files may be named at once.
    At(PathBuf),
    /// A temporary copy, of a pipe or of UTF-16.
    Copy(File),
}

impl Bytes {
    fn of(path: &Path) -> io::Result<Self> {
        let bytes = if path == Path::new("-") {
            Self::copy(io::stdin())?
        } else if path.is_file() {
            Self::At(path.into())
        } else {
            Self::copy(File::open(path)?)?
        };
        let Some(encoding) = utf_16(&bytes.start()?) else {
            return Ok(bytes);
        };
        let mut decoder = DecodeReaderBytesBuilder::new();
        Self::copy(decoder.encoding(Some(encoding)).build(bytes.open(0)?))
    }

    fn copy(mut from: impl Read) -> io::Result<Self> {
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut from, &mut copy)?;
        Ok(Self::Copy(copy))
    }

    fn open(&self, offset: u64) -> io::Result<File> {
        let mut file = match self {
            Self::At(path) => File::open(path)?,
            Self::Copy(file) => file.try_clone()?,
        };
        file.seek(SeekFrom::Start(offset))?;
        Ok(file)
    }

    fn start(&self) -> io::Result<Vec<u8>> {
        let mut start = Vec::new();
        self.open(0)?.take(START).read_to_end(&mut start)?;
        Ok(start)
    }

    /// The line of the first text at or after an offset. Lines end in LF, CRLF or CR.
    fn line_at(&self, offset: u64) -> io::Result<u64> {
        let (mut line, mut previous) = (1, 0);
        for (byte, at) in BufReader::new(self.open(0)?).bytes().zip(0..) {
            let byte = byte?;
            match byte {
                b'\n' if previous == b'\r' => {}
                b'\n' | b'\r' => line += 1,
                _ if at >= offset => break,
                _ => {}
            }
            previous = byte;
        }
        Ok(line)
    }
}

fn utf_16(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => Encoding::for_bom(start)
            .map(|(encoding, _)| encoding)
            .filter(|&encoding| encoding != UTF_8),
    }
}

impl ResultsFile {
    /// The path `-` is standard input. `columns` serve if the file has them.
    pub fn open(path: &Path, columns: Option<&Columns>) -> Result<Self, ReadError> {
        let file = printable(&path.to_string_lossy());
        let opened = Bytes::of(path).and_then(|bytes| Ok((bytes.start()?, bytes)));
        let (start, bytes) = match opened {
            Ok(opened) => opened,
            Err(source) => return Err(ReadError::Io { file, source }),
        };
        match Layout::of(&start, columns) {
            Ok(layout) => Ok(Self {
                is_of_a_run: false,
                name: file,
                bytes,
                layout,
            }),
            Err(cause) => Err(ReadError::File { file, cause }),
        }
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The whole file, in an encoding that agrees with ASCII.
    pub(super) fn text(&self) -> Result<BufReader<File>, ReadError> {
        let file = self.bytes.open(0).map_err(|error| self.failed(error))?;
        Ok(BufReader::with_capacity(1 << 16, file))
    }

    /// The records under the header.
    pub(super) fn records(&self, header: &HeaderLine) -> Result<Records<'_>, ReadError> {
        let body = self.bytes.open(header.end);
        Ok(Records {
            file: self,
            start: header.end,
            reader: csv_reader(header.delimiter, body.map_err(|e| self.failed(e))?),
            record: ByteRecord::new(),
        })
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

pub struct Records<'a> {
    file: &'a ResultsFile,
    /// The offset of the first record.
    start: u64,
    reader: csv::Reader<File>,
    record: ByteRecord,
}

impl Records<'_> {
    #[inline]
    pub fn next_record(&mut self) -> Result<Option<&ByteRecord>, ReadError> {
        match self.reader.read_byte_record(&mut self.record) {
            Ok(more) => Ok(more.then_some(&self.record)),
            Err(error) => Err(self.file.failed(error.into())),
        }
    }

    /// Whether the last record is a row that its run had not finished writing.
    pub fn was_cut_short(&self) -> bool {
        let end = self.start + self.reader.position().byte();
        let mut last = [0];
        let file = self.file.bytes.open(end - 1);
        let read = file.and_then(|mut file| file.read_exact(&mut last));
        self.file.is_of_a_run && read.is_ok() && !matches!(last, [b'\n' | b'\r'])
    }

    /// The line of the last record. It is counted anew, since the CSV reader's own count is off
    /// after a CR or an empty line.
    pub fn line(&self) -> Result<u64, ReadError> {
        let offset = self.record.position().map_or(0, csv::Position::byte);
        let line = self.file.bytes.line_at(self.start + offset);
        line.map_err(|error| self.file.failed(error))
    }

    /// An error in the last record.
    pub fn error(&self, cause: String) -> ReadError {
        match self.line() {
            Ok(line) => self.file.error_at(line, cause),
            Err(error) => error,
        }
    }
}
