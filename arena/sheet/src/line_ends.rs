//! One kind of line end, so that lines can be counted.

use std::io::{self, Read};

/// Text in which every line, the last included, ends in one line feed.
pub struct LineFeeds<R> {
    text: R,
    /// The last byte of `text` that was read.
    last: u8,
    /// The bytes given out so far.
    pub given: u64,
    /// Whether the last line had no end of its own.
    pub has_added_end: bool,
}

impl<R> LineFeeds<R> {
    pub fn new(text: R) -> Self {
        Self {
            text,
            last: b'\n',
            given: 0,
            has_added_end: false,
        }
    }

    /// Rewrites the line ends in place, and gives the new length.
    fn rewrite(&mut self, bytes: &mut [u8]) -> usize {
        if self.last != b'\r' && memchr::memchr(b'\r', bytes).is_none() {
            self.last = bytes[bytes.len() - 1];
            return bytes.len();
        }
        let mut kept = 0;
        for at in 0..bytes.len() {
            let byte = bytes[at];
            if (std::mem::replace(&mut self.last, byte), byte) != (b'\r', b'\n') {
                bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += 1;
            }
        }
        kept
    }
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut kept = 0;
        while kept == 0 && !buffer.is_empty() {
            kept = match self.text.read(buffer)? {
                0 if matches!(self.last, b'\n' | b'\r') => break,
                0 => {
                    (buffer[0], self.last, self.has_added_end) = (b'\n', b'\n', true);
                    1
                }
                read => self.rewrite(&mut buffer[..read]),
            };
        }
        self.given += kept as u64;
        Ok(kept)
    }
}
