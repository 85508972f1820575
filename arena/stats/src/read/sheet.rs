//! Finding a CSV file's header line and its delimiter.

use std::io::Read;

use arena_core::text::printable;
use csv::ByteRecord;

use super::cell::{self, plain};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// The lines of title that may stand above the header.
const MAX_TITLE_LINES: usize = 100;

pub fn csv_reader<R: Read>(delimiter: u8, text: R) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text)
}

/// A line that may be the header, split at one delimiter.
#[derive(Debug)]
pub struct HeaderLine {
    pub delimiter: u8,
    /// The offset of the first byte after it.
    pub end: u64,
    /// The columns' names, as [`plain`] gives them.
    pub names: Vec<String>,
    cells: ByteRecord,
}

impl HeaderLine {
    /// Each of a file's first lines, split at each delimiter.
    pub fn candidates(start: &[u8]) -> impl Iterator<Item = Self> {
        let line_ends = (0..start.len()).filter(|&at| matches!(start[at], b'\n' | b'\r'));
        let line_starts = std::iter::once(0).chain(line_ends.map(|at| at + 1));
        let split = move |offset: usize, delimiter| {
            let mut reader = csv_reader(delimiter, &start[offset..]);
            let cells = reader.byte_records().next()?.ok()?;
            Some(Self {
                delimiter,
                end: offset as u64 + reader.position().byte(),
                names: cells.iter().map(plain).collect(),
                cells,
            })
        };
        // A CRLF counts twice.
        line_starts
            .take(2 * MAX_TITLE_LINES)
            .flat_map(move |offset| {
                let delimiters = DELIMITERS.into_iter();
                delimiters.filter_map(move |delimiter| split(offset, delimiter))
            })
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(&plain(name.as_bytes()))
    }

    /// The place of the column with this name, if there is one.
    pub fn column(&self, name: &str) -> Result<Option<usize>, String> {
        let wanted = plain(name.as_bytes());
        let mut places = (0..self.names.len()).filter(|&place| self.names[place] == wanted);
        match (places.next(), places.next()) {
            (_, Some(_)) => Err(format!("two columns are named {}", printable(name))),
            (only, None) => Ok(only),
        }
    }

    pub fn needed_column(&self, name: &str) -> Result<usize, String> {
        let missing = || format!("the column {} is missing", printable(name));
        self.column(name)?.ok_or_else(missing)
    }

    /// The number of its cells that hold a name.
    pub fn width(&self) -> usize {
        self.names.iter().filter(|name| !name.is_empty()).count()
    }

    /// Its first names, as a message shows them.
    pub fn listed(&self) -> String {
        const MAX_LISTED: usize = 30;
        let cells = self.cells.iter().filter(|cell| !cell::is_blank(cell));
        let listed: Vec<_> = cells.take(MAX_LISTED).map(cell::quoted).collect();
        listed.join(", ")
    }

    /// A record may stop after `fewest_cells`, as some programs leave out empty cells at the end.
    #[inline]
    pub fn check_length(&self, record: &ByteRecord, fewest_cells: usize) -> Result<(), String> {
        let (cells, columns) = (record.len(), self.names.len());
        let spills = || !record.iter().skip(columns).all(cell::is_blank);
        if cells < fewest_cells || cells > columns && spills() {
            Err(format!(
                "the header has {columns} cells, but this row has {cells}"
            ))
        } else {
            Ok(())
        }
    }

    /// Whether a record holds no game: it is empty, or the header again, where files were joined.
    pub fn is_filler(&self, record: &ByteRecord) -> bool {
        let is_name = |(cell, name): (&[u8], &String)| plain(cell) == *name;
        record.iter().all(cell::is_blank)
            || record.len() == self.names.len() && record.iter().zip(&self.names).all(is_name)
    }
}
