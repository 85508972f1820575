//! A table's bytes: a header, a value for each position, and the CRC-32 of all that.
//! Numbers are little-endian.

const MAGIC: [u8; 8] = *b"arena-ur";
const VERSION: u32 = 1;

pub const HEADER_BYTES: usize = 16;
pub const CHECKSUM_BYTES: usize = 4;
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

/// What is wrong with a file that should hold this many values, if anything is.
pub fn flaw(file: &[u8], pieces: usize, values: usize) -> Option<&'static str> {
    let size = HEADER_BYTES + values * VALUE_BYTES + CHECKSUM_BYTES;
    if file.len() >= HEADER_BYTES && !file.starts_with(&header(pieces)) {
        return Some("damaged, or of another version");
    }
    if file.len() < size {
        return Some("damaged: it is cut short");
    }
    let (content, checksum) = file.split_at(size - CHECKSUM_BYTES);
    let intact = checksum == crc32fast::hash(content).to_le_bytes();
    (!intact).then_some("damaged: its checksum does not match")
}
