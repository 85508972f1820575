//! A table's bytes: a header, a value for each position, and the CRC-32 of all that.
//! Numbers are little-endian.

use std::io::{self, Read, Write};

const MAGIC: [u8; 8] = *b"arena-ur";
const VERSION: u32 = 1;

pub const HEADER_BYTES: usize = 16;
/// A chance in fixed point. From 1/2 up, that is as fine as the `f32` that it was solved in.
pub const VALUE_BYTES: usize = 3;
const CERTAIN: f64 = 0xff_ffff as f64;

pub fn header(pieces: usize) -> Vec<u8> {
    let numbers = [VERSION, pieces as u32].map(u32::to_le_bytes);
    [&MAGIC, numbers.as_flattened()].concat()
}

#[cfg(feature = "solve")]
pub fn encode(chance: f32) -> [u8; VALUE_BYTES] {
    let fixed = (f64::from(chance.min(1.0)) * CERTAIN + 0.5) as u32;
    let [low, middle, high, _] = fixed.to_le_bytes();
    [low, middle, high]
}

/// The value at this index of a run of values.
#[inline]
pub fn decode(values: &[u8], index: usize) -> f64 {
    let [low, middle, high] = values.as_chunks().0[index];
    f64::from(u32::from_le_bytes([low, middle, high, 0])) / CERTAIN
}

/// Copies everything, and gives its length and its checksum.
pub fn copy(mut from: impl Read, mut to: impl Write) -> io::Result<(usize, [u8; 4])> {
    // Small enough to stay in the cache between reading and summing.
    let mut buffer = vec![0; 1 << 17];
    let (mut copied, mut checksum) = (0, crc32fast::Hasher::new());
    while let length @ 1.. = from.read(&mut buffer)? {
        checksum.update(&buffer[..length]);
        to.write_all(&buffer[..length])?;
        copied += length;
    }
    Ok((copied, checksum.finalize().to_le_bytes()))
}

/// What is wrong with a file that should hold this many values, if anything is. Reading it, rather
/// than its mapping, keeps the table out of the process's resident memory.
pub fn flaw(mut file: impl Read, pieces: usize, values: usize) -> io::Result<Option<&'static str>> {
    let (mut start, mut end) = (Vec::new(), Vec::new());
    (&mut file)
        .take(HEADER_BYTES as u64)
        .read_to_end(&mut start)?;
    if !header(pieces).starts_with(&start) {
        return Ok(Some("damaged, or of another version"));
    }
    let size = HEADER_BYTES + values * VALUE_BYTES;
    let content = start.chain(&mut file).take(size as u64);
    let (length, checksum) = copy(content, io::sink())?;
    file.take(checksum.len() as u64 + 1).read_to_end(&mut end)?;
    Ok(match length < size || end.len() < checksum.len() {
        true => Some("damaged: it is cut short"),
        false => (end != checksum).then_some("damaged: its checksum does not match"),
    })
}
