//! One seat's pits in one number, a byte each, so that a sowing is a few additions.

use super::MAX_PITS;

/// For each `n`, one seed in each of the first `n` pits.
static FIRST_PITS: [u128; 16] = {
    let mut table = [0; 16];
    let mut pits = 1;
    while pits < table.len() {
        table[pits] = table[pits - 1] << 8 | 1;
        pits += 1;
    }
    table
};

/// A seat's pits. A game has at most 240 seeds, so no sum of pits overflows its byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Side(u128);

impl Side {
    pub const EMPTY: Self = Self(0);

    pub fn new(pits: &[u8]) -> Self {
        let last_first = pits.iter().rev();
        Self(last_first.fold(0, |side, &seeds| side << 8 | u128::from(seeds)))
    }

    #[inline]
    pub fn pits(self) -> [u8; MAX_PITS] {
        let bytes = self.0.to_le_bytes();
        std::array::from_fn(|pit| bytes[pit])
    }

    #[inline]
    pub fn get(self, pit: u8) -> u8 {
        (self.0 >> (8 * pit)) as u8
    }

    /// Empties a pit, and returns what it held.
    #[inline]
    pub fn take(&mut self, pit: u8) -> u8 {
        let seeds = self.get(pit);
        self.0 &= !(0xff << (8 * pit));
        seeds
    }

    /// Adds a seed to each pit from `from` up to, but not including, `to`.
    #[inline]
    pub fn sow(&mut self, from: u8, to: u8) {
        let first = |pits: u8| FIRST_PITS[usize::from(pits) % FIRST_PITS.len()];
        self.0 += first(to) - first(from);
    }

    #[inline]
    pub fn total(self) -> u8 {
        // The product adds up all eight bytes in the top one.
        let halves = self.0 as u64 + (self.0 >> 64) as u64;
        (halves.wrapping_mul(0x0101_0101_0101_0101) >> 56) as u8
    }
}
