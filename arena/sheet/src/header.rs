//! The line that names a sheet's columns.

use std::io::Read;

use arena_core::text::printable;
use csv::ByteRecord;

use crate::cell::{self, plain};
use crate::row::Row;

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// The header is among this many first lines.
const MAX_LINES: usize = 100;

pub fn csv_reader<R: Read>(delimiter: u8, text: R) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text)
}

/// A line that may be the header, split at one delimiter. Columns are found by their
/// [plain](cell::plain) names, so `Bot 1` is `bot_1`.
#[derive(Clone, Debug)]
pub struct Header {
    pub(crate) delimiter: u8,
    /// The offset of the first byte after it.
    pub(crate) end: u64,
    pub(crate) last_line: u64,
    names: Vec<String>,
    cells: ByteRecord,
}

impl Header {
    pub(crate) fn candidates(start: Vec<u8>) -> impl Iterator<Item = Self> {
        let after_ends = memchr::memchr_iter(b'\n', &start).map(|at| at + 1);
        let lines = std::iter::once(0)
            .chain(after_ends)
            .zip(0..)
            .take(MAX_LINES);
        let filled = lines.filter(|&(offset, _)| start.get(offset).is_some_and(|&b| b != b'\n'));
        let splits = filled.flat_map(|line| DELIMITERS.map(|delimiter| (line, delimiter)));
        let splits: Vec<((usize, u64), u8)> = splits.collect();
        let split = move |((offset, lines_above), delimiter): ((usize, u64), u8)| {
            let mut reader = csv_reader(delimiter, &start[offset..]);
            let cells = reader.byte_records().next()?.ok()?;
            Some(Self {
                delimiter,
                end: offset as u64 + reader.position().byte(),
                last_line: lines_above + reader.position().line() - 1,
                names: cells.iter().map(plain).collect(),
                cells,
            })
        };
        splits.into_iter().filter_map(split)
    }

    /// Each column's [plain](cell::plain) name.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Each column's heading as it is written.
    pub fn headings(&self) -> Vec<String> {
        let text = |heading| cell::text(heading).into_owned();
        self.cells.iter().map(text).collect()
    }

    /// Whether a column has this name.
    pub fn has(&self, name: &str) -> bool {
        self.names.contains(&plain(name.as_bytes()))
    }

    /// The place of the column with this name, if there is one. Two such are an error.
    pub fn column(&self, name: &str) -> Result<Option<usize>, String> {
        let wanted = plain(name.as_bytes());
        let mut places = (0..self.names.len()).filter(|&place| self.names[place] == wanted);
        match (places.next(), places.next()) {
            (_, Some(_)) => Err(format!("two columns are named {}", printable(name))),
            (only, None) => Ok(only),
        }
    }

    /// The place of a column that the sheet must have.
    pub fn needed_column(&self, name: &str) -> Result<usize, String> {
        let missing = || format!("the column {} is missing", printable(name));
        self.column(name)?.ok_or_else(missing)
    }

    /// The number of its cells that hold a name.
    pub fn width(&self) -> usize {
        self.names.iter().filter(|name| !name.is_empty()).count()
    }

    /// Its first headings, as a message shows them.
    pub fn listed(&self) -> String {
        const MAX_LISTED: usize = 30;
        let cells = self.cells.iter().filter(|cell| !cell::is_blank(cell));
        let listed: Vec<_> = cells.take(MAX_LISTED).map(cell::quoted).collect();
        listed.join(", ")
    }

    /// Refuses a row that spills past the last column. It may stop after `fewest_cells`, as some
    /// programs leave out empty cells at the end.
    #[inline]
    pub fn check_length(&self, row: &Row, fewest_cells: usize) -> Result<(), String> {
        let (cells, columns) = (row.width(), self.names.len());
        let spills = || !row.record.iter().skip(columns).all(cell::is_blank);
        if cells < fewest_cells || cells > columns && spills() {
            Err(format!(
                "the header has {columns} cells, but this row has {cells}"
            ))
        } else {
            Ok(())
        }
    }

    /// Whether a row is empty, or is the header again, where files were joined.
    #[inline]
    pub(crate) fn is_filler(&self, row: &Row) -> bool {
        // One byte settles it for nearly all of a file's millions of rows.
        if let Some(first) = row.cell(0).first().filter(|b| b.is_ascii_alphanumeric())
            && self.names[0].as_bytes().first() != Some(&first.to_ascii_lowercase())
        {
            return false;
        }
        let cells = || row.record.iter();
        let is_name = |(cell, name): (&[u8], &String)| plain(cell) == *name;
        cells().all(cell::is_blank)
            || row.width() == self.names.len() && cells().zip(&self.names).all(is_name)
    }
}
