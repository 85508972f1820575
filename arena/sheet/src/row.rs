//! One row of cells.

use std::borrow::Cow;

use csv::ByteRecord;

use crate::cell;

/// The cells of a row, and where it stands in its file.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub(crate) record: ByteRecord,
    /// The lines of the file above the first row that was read with it.
    pub(crate) lines_above: u64,
    /// The line on which it ends, counted from that first row.
    pub(crate) last_line: u64,
    pub(crate) is_cut_short: bool,
}

impl Row {
    /// A cell as the file has it, for the functions of [`cell`]. It is empty past the row's end.
    #[inline]
    pub fn cell(&self, column: usize) -> &[u8] {
        self.record.get(column).unwrap_or_default()
    }

    /// A cell's [text](cell::text).
    pub fn text(&self, column: usize) -> Cow<'_, str> {
        cell::text(self.cell(column))
    }

    /// The text of each cell.
    pub fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.record.iter().map(cell::text)
    }

    /// The number of its cells, empty ones included.
    #[inline]
    pub fn width(&self) -> usize {
        self.record.len()
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> u64 {
        // The record's own position is above any empty lines that came before it.
        let earliest = self.record.position().map_or(1, csv::Position::line);
        let breaks = memchr::memchr_iter(b'\n', self.record.as_slice()).count() as u64;
        self.lines_above + earliest.max(self.last_line.saturating_sub(breaks))
    }

    /// Whether the file stops in this row with no line end, as after a write that was cut short.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// Whether its letters are certain. Otherwise [`text`](Self::text) may misspell a name.
    pub fn is_utf_8(&self) -> bool {
        self.record.iter().all(|cell| str::from_utf8(cell).is_ok())
    }
}
