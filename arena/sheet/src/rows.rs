//! The rows under a header, one at a time.

use std::io::{self, Read};

use crate::header::{Header, csv_reader};
use crate::line_ends::LineFeeds;
use crate::row::Row;

/// Streams a sheet's rows, less those that are empty or repeat the header.
pub struct Rows<'a> {
    header: &'a Header,
    reader: csv::Reader<LineFeeds<Box<dyn Read>>>,
    row: Row,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(mut text: LineFeeds<Box<dyn Read>>, header: &'a Header) -> io::Result<Self> {
        io::copy(&mut (&mut text).take(header.end), &mut io::sink())?;
        Ok(Self {
            header,
            reader: csv_reader(header.delimiter, text),
            row: Row {
                lines_above: header.last_line,
                ..Row::default()
            },
        })
    }

    /// The next row, or `None` at the end of the file.
    #[inline]
    pub fn next_row(&mut self) -> io::Result<Option<&Row>> {
        while self.reader.read_byte_record(&mut self.row.record)? {
            if !self.header.is_filler(&self.row) {
                let (end, text) = (self.reader.position(), self.reader.get_ref());
                self.row.last_line = end.line() - 1;
                self.row.is_cut_short =
                    text.has_added_end && self.header.end + end.byte() == text.given;
                return Ok(Some(&self.row));
            }
        }
        Ok(None)
    }
}
