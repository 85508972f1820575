//! One game as the record holds it: its result, and the codes of its moves.
//!
//! The dice are not stored: the seed and the deal give them.

use games::Ending;

use crate::end::{End, FaultKind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRecord {
    pub end: End,
    /// The seat that forfeited.
    pub at_fault: Option<usize>,
    /// Bit `n` is set if seat `n` shares the win.
    pub winners: u32,
    pub turns: u32,
    /// By seat.
    pub points: Vec<i32>,
    code_count: u32,
    /// Each move's code, forced ones included, packed from the lowest bit of the first byte.
    codes: Vec<u8>,
}

impl Default for GameRecord {
    fn default() -> Self {
        Self::unplayed(0)
    }
}

impl GameRecord {
    /// A game that never began. It has no result until it is [forfeited](Self::forfeit).
    pub fn unplayed(seats: usize) -> Self {
        Self {
            end: End::Rule(Ending::Normal),
            at_fault: None,
            winners: 0,
            turns: 0,
            points: vec![0; seats],
            code_count: 0,
            codes: Vec::new(),
        }
    }

    /// The seats whose bits are set forfeit, and the others share the win. If all forfeit, all share it.
    pub fn forfeit(&mut self, losers: u32, kind: FaultKind) {
        let all = self.all_seats();
        self.winners = if losers == all { all } else { all & !losers };
        self.at_fault = Some(losers.trailing_zeros() as usize);
        self.end = End::Forfeit(kind);
    }

    fn all_seats(&self) -> u32 {
        u32::MAX >> (32 - self.points.len())
    }

    /// A seat's share of the win.
    pub fn score(&self, seat: usize) -> f64 {
        match self.winners >> seat & 1 {
            0 => 0.0,
            _ if self.winners.is_power_of_two() => 1.0,
            _ => 1.0 / f64::from(self.winners.count_ones()),
        }
    }

    /// The seat that won alone.
    pub fn winner(&self) -> Option<usize> {
        let alone = self.winners.is_power_of_two();
        alone.then(|| self.winners.trailing_zeros() as usize)
    }

    /// The moves as bytes, which two games share only if they went the same way.
    pub fn packed_moves(&self) -> &[u8] {
        &self.codes
    }

    /// The code of each move, for a game whose codes have `bits` bits.
    pub fn codes(&self, bits: u32) -> impl Iterator<Item = u32> {
        let bits = bits as usize;
        let count = (self.code_count as usize).min(8 * self.codes.len() / bits);
        (0..count).map(move |index| {
            let (byte, shift) = (index * bits / 8, index * bits % 8);
            let bytes = self.codes[byte..].iter().take(5).rev();
            let word = bytes.fold(0, |word, &byte| word << 8 | u64::from(byte));
            (word >> shift & ((1 << bits) - 1)) as u32
        })
    }

    /// Appends the record's bytes.
    pub fn encode(&self, out: &mut Vec<u8>) {
        put_number(out, self.end.code());
        put_number(out, self.at_fault.map_or(0, |seat| seat as u32 + 1));
        put_number(out, self.winners);
        put_number(out, self.turns);
        for &points in &self.points {
            put_number(out, (points << 1 ^ points >> 31) as u32);
        }
        put_number(out, self.code_count);
        out.extend_from_slice(&self.codes);
    }

    /// Reads what [`encode`](Self::encode) wrote, into this record's buffers.
    #[must_use]
    pub fn decode(&mut self, mut bytes: &[u8], seats: usize) -> Option<()> {
        let mut number = || take_number(&mut bytes);
        self.end = End::from_code(number()?)?;
        self.at_fault = (number()? as usize).checked_sub(1);
        self.winners = number()?;
        self.turns = number()?;
        self.points.clear();
        for _ in 0..seats {
            let zigzag = number()?;
            self.points
                .push((zigzag >> 1) as i32 ^ -((zigzag & 1) as i32));
        }
        self.code_count = number()?;
        self.codes.clear();
        self.codes.extend_from_slice(bytes);

        let has_winners = self.winners != 0 && self.winners & !self.all_seats() == 0;
        let blames_rightly = match self.end {
            End::Rule(_) => self.at_fault.is_none(),
            End::Forfeit(_) => self.at_fault.is_some_and(|seat| seat < seats),
        };
        (has_winners && blames_rightly).then_some(())
    }
}

/// LEB128: seven bits a byte, lowest first.
#[inline]
pub fn put_number(out: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline]
pub fn take_number(bytes: &mut &[u8]) -> Option<u32> {
    let mut number = 0;
    for shift in (0..32).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

/// Packs the codes of a live game.
#[derive(Default)]
#[repr(C)]
pub struct CodeWriter {
    /// The bits that are not yet in `bytes`, and their number, below 64.
    pending: u64,
    pending_bits: u32,
    bytes: Vec<u8>,
}

impl CodeWriter {
    pub fn clear(&mut self) {
        (self.pending, self.pending_bits) = (0, 0);
        self.bytes.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, code: u32, bits: u32) {
        self.pending |= u64::from(code) << self.pending_bits;
        self.pending_bits += bits;
        if self.pending_bits >= u64::BITS {
            self.spill(code, bits);
        }
    }

    #[cold]
    fn spill(&mut self, code: u32, bits: u32) {
        self.bytes.extend_from_slice(&self.pending.to_le_bytes());
        self.pending_bits -= u64::BITS;
        self.pending = u64::from(code) >> (bits - self.pending_bits);
    }

    pub fn write_to(&self, record: &mut GameRecord, bits: u32) {
        record.code_count = (8 * self.bytes.len() as u32 + self.pending_bits) / bits;
        record.codes.clone_from(&self.bytes);
        let last_bytes = self.pending_bits.div_ceil(8) as usize;
        record
            .codes
            .extend_from_slice(&self.pending.to_le_bytes()[..last_bytes]);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn an_entry_reads_back_as_written(
            bits in 1..=32u32,
            codes in prop::collection::vec(any::<u32>(), 0..50),
            points in prop::collection::vec(any::<i32>(), 2..=32),
            turns: u32,
        ) {
            let codes: Vec<u32> = codes.iter().map(|code| code >> (32 - bits)).collect();
            let mut writer = CodeWriter::default();
            codes.iter().for_each(|&code| writer.push(code, bits));
            let mut record = GameRecord { points, turns, ..GameRecord::default() };
            record.forfeit(0b10, FaultKind::Timeout);
            writer.write_to(&mut record, bits);

            let (mut bytes, mut read) = (Vec::new(), GameRecord::default());
            record.encode(&mut bytes);
            prop_assert!(read.decode(&bytes, record.points.len()).is_some());
            prop_assert_eq!(read.codes(bits).collect::<Vec<_>>(), codes);
            prop_assert_eq!(read, record);
        }
    }
}
