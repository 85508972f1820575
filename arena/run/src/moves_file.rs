//! `moves.bin`: a header, and then each game's [`GameRecord`] in a frame, in the order of `games.csv`.
//!
//! A frame is the record's length, the record, and the low 16 bits of its CRC-32. Frames depend on
//! nothing but their game, so equal runs have equal records, however they were cut up.

use std::io::{self, BufRead, Read};

use arena_core::end::End;
use arena_core::record::{GameRecord, put_number, take_number};

const MAGIC: &[u8] = b"arena moves ";
/// The last digit is the format's version.
pub const HEADER: &[u8] = b"arena moves 1\n";
/// Far above the longest game of any rules.
const MAX_RECORD_BYTES: u32 = 64 << 20;

fn checksum(bytes: &[u8]) -> [u8; 2] {
    (crc32fast::hash(bytes) as u16).to_le_bytes()
}

/// Appends the frame of an encoded record.
pub fn put_frame(out: &mut Vec<u8>, record: &[u8]) {
    put_number(out, record.len() as u32);
    out.extend_from_slice(record);
    out.extend_from_slice(&checksum(record));
}

pub struct MovesReader<R> {
    source: R,
    seats: usize,
    frame: Vec<u8>,
    sound_bytes: u64,
    is_torn: bool,
}

impl<R: BufRead> MovesReader<R> {
    /// A record that is cut within its header holds no game.
    pub fn new(mut source: R, seats: usize) -> io::Result<Self> {
        let mut header = Vec::new();
        (&mut source)
            .take(HEADER.len() as u64)
            .read_to_end(&mut header)?;
        if !HEADER.starts_with(&header) {
            return Err(io::Error::other(if header.starts_with(MAGIC) {
                "its format is newer than this arena's; upgrade the arena"
            } else {
                "it is not a record of moves"
            }));
        }
        Ok(Self {
            source,
            seats,
            frame: Vec::new(),
            is_torn: header != HEADER,
            sound_bytes: if header == HEADER {
                HEADER.len() as u64
            } else {
                0
            },
        })
    }

    /// The length of the header and the whole frames read so far.
    pub fn sound_bytes(&self) -> u64 {
        self.sound_bytes
    }

    /// Whether the file ended within the header, or within the frame that was read last.
    pub fn is_torn(&self) -> bool {
        self.is_torn
    }

    /// Reads the next game. `false` at the end, or at a frame that is torn or damaged.
    pub fn read(&mut self, record: &mut GameRecord) -> io::Result<bool> {
        self.frame.clear();
        for byte in (&mut self.source).bytes().take(5) {
            self.frame.push(byte?);
            if self.frame.last() < Some(&0x80) {
                break;
            }
        }
        let length_bytes = self.frame.len();
        let Some(length @ ..=MAX_RECORD_BYTES) = take_number(&mut &self.frame[..]) else {
            self.is_torn = length_bytes < 5;
            return Ok(false);
        };
        self.frame.resize(length as usize + 2, 0);
        match self.source.read_exact(&mut self.frame) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                self.is_torn = true;
                return Ok(false);
            }
            result => result?,
        }
        let (bytes, sum) = self.frame.split_at(length as usize);
        if sum != checksum(bytes) {
            return Ok(false);
        }
        if record.decode(bytes, self.seats).is_some() {
            self.sound_bytes += (length_bytes + self.frame.len()) as u64;
            return Ok(true);
        }
        // A sound frame that cannot be read must not be cut off as if it were damage.
        match take_number(&mut &bytes[..]).map(End::from_code) {
            Some(None) => Err(io::Error::other(
                "a game ends in a way that only a newer arena knows; upgrade the arena",
            )),
            _ => Ok(false),
        }
    }
}
