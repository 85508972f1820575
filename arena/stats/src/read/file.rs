//! A file of results: its encoding, its records and their line numbers.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use arena_core::text::printable;
use csv::ByteRecord;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::ReadError;
use super::header::{Header, csv_reader};

/// The header is looked for in this many bytes.
const START: u64 = 64 * 1024;

/// A CSV file whose header has been found. It can be read more than once.
pub struct ResultsFile {
    /// Whether a run may be writing it, or have been killed while it did.
    pub may_be_cut_short: bool,
    name: String,
    bytes: Bytes,
    header: Header,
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
        let bytes = match path == "-" {
            true => Self::copy(io::stdin())?,
            false if path.is_file() => Self::At(path.into()),
            false => Self::copy(File::open(path)?)?,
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
    /// The path `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        let file = printable(&path.to_string_lossy());
        let opened = Bytes::of(path).and_then(|bytes| Ok((bytes.start()?, bytes)));
        let (start, bytes) = match opened {
            Ok(opened) => opened,
            Err(source) => return Err(ReadError::Io { file, source }),
        };
        match Header::find(&start) {
            Ok(header) => Ok(Self {
                may_be_cut_short: false,
                name: file,
                bytes,
                header,
            }),
            Err(cause) => Err(ReadError::File { file, cause }),
        }
    }

    pub(super) fn header(&self) -> &Header {
        &self.header
    }

    /// The records under the header.
    pub(super) fn records(&self) -> Result<Records<'_>, ReadError> {
        let body = self.bytes.open(self.header.end);
        Ok(Records {
            file: self,
            reader: csv_reader(self.header.delimiter, body.map_err(|e| self.failed(e))?),
            record: ByteRecord::new(),
        })
    }

    fn failed(&self, source: io::Error) -> ReadError {
        let file = self.name.clone();
        ReadError::Io { file, source }
    }
}

pub struct Records<'a> {
    file: &'a ResultsFile,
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
        let end = self.file.header.end + self.reader.position().byte();
        let mut last = [0];
        let file = self.file.bytes.open(end - 1);
        let read = file.and_then(|mut file| file.read_exact(&mut last));
        self.file.may_be_cut_short && read.is_ok() && !matches!(last, [b'\n' | b'\r'])
    }

    /// An error in the last record. Its line is counted anew, since the CSV reader's own count
    /// is off after a CR or an empty line.
    pub fn error(&self, cause: String) -> ReadError {
        let offset = self.record.position().map_or(0, csv::Position::byte);
        match self.file.bytes.line_at(self.file.header.end + offset) {
            Ok(line) => ReadError::Row {
                file: self.file.name.clone(),
                line,
                cause,
            },
            Err(error) => self.file.failed(error),
        }
    }
}
