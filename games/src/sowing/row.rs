//! Six pits in one word, a byte each, so that a sowing is an addition and a capture a mask.

use std::ops::{Add, BitOr, Sub};

use super::{Fingerprint, RING, ROW};

/// A 1 in each pit's byte.
const ONES: u64 = 0x0101_0101_0101;
/// The top bit of each pit's byte, which no count reaches.
const TOPS: u64 = ONES << 7;
const PAST_ROW: u32 = 8 * ROW as u32;
/// The most seeds that either Oware has.
const MOST_SEEDS: usize = 74;

/// The counts of one side's pits, in the order of sowing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Row(u64);

/// Some pits of a row: their bytes are all ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pits(u64);

impl Row {
    pub const EMPTY: Self = Self(0);

    #[inline]
    pub const fn new([a, b, c, d, e, f]: [u8; ROW]) -> Self {
        Self(u64::from_le_bytes([a, b, c, d, e, f, 0, 0]))
    }

    /// The seeds that each pit needs for a sowing to reach this pit of the opponent's row.
    #[inline]
    pub fn seeds_to_reach(pit: u8) -> Self {
        Self::new([6, 5, 4, 3, 2, 1]) + Self(ONES * u64::from(pit))
    }

    /// Both sides of a ring.
    pub fn split(ring: [u8; RING]) -> [Self; 2] {
        bytemuck::cast::<_, [[u8; ROW]; 2]>(ring).map(Self::new)
    }

    /// The ring that both sides make.
    #[inline]
    pub fn join(sides: [Self; 2]) -> [u8; RING] {
        let bytes = Self::join_before(sides, [0; 4]);
        std::array::from_fn(|pit| bytes[pit])
    }

    /// The ring that both sides make and four more bytes, built as two whole words.
    #[inline]
    pub fn join_before([first, second]: [Self; 2], rest: [u8; 4]) -> [u8; RING + 4] {
        let rest = u64::from(u32::from_le_bytes(rest));
        let words = [first.0 | second.0 << 48, second.0 >> 16 | rest << 32];
        bytemuck::cast(words.map(u64::to_le))
    }

    /// A row with seeds in one pit alone.
    #[inline]
    pub fn single(pit: usize, seeds: u8) -> Self {
        Self(u64::from(seeds) << (8 * pit))
    }

    #[inline]
    pub fn get(self, pit: usize) -> u8 {
        (self.0 >> (8 * pit)) as u8
    }

    /// Empties a pit, and returns its seeds.
    #[inline]
    pub fn take(&mut self, pit: usize) -> u8 {
        let seeds = self.get(pit);
        self.0 &= !(255 << (8 * pit));
        seeds
    }

    #[inline]
    pub fn total(self) -> u8 {
        (self.0.wrapping_mul(ONES) >> (8 * (ROW - 1))) as u8
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The seeds in these pits alone.
    #[inline]
    pub fn only(self, pits: Pits) -> Self {
        Self(self.0 & pits.0)
    }

    /// A hash of some rows.
    #[inline]
    pub fn fingerprint<const N: usize>(rows: [Self; N]) -> Fingerprint {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |hash: u64, row: &Self| hash.wrapping_add(row.0).wrapping_mul(ODD);
        ((rows.iter().fold(0, mix) >> 48) as u16).to_le_bytes()
    }

    /// Bit `n` is set if pit `n` holds at least as many seeds as in `least`.
    #[inline]
    pub fn at_least(self, least: Self) -> u8 {
        // Each top bit lands on its own bit of the product's last byte.
        const GATHER: u64 = 0x0002_0408_1020_4081;
        ((((self.0 | TOPS) - least.0) & TOPS).wrapping_mul(GATHER) >> 56) as u8
    }

    /// Bit `n` is set if pit `n` holds a seed.
    #[inline]
    pub fn occupied(self) -> u8 {
        self.at_least(Self(ONES))
    }

    /// The unbroken run of pits with 2 or 3 seeds that ends at the last pit of `reach`, which
    /// starts at the row's first pit.
    #[inline]
    pub fn chain(self, reach: Pits) -> Pits {
        let off_by = (self.0 & !ONES) ^ (2 * ONES);
        let misses = (off_by + (TOPS - ONES)) & TOPS & reach.0;
        // With the pits in reverse, those before the first miss are the bits below the lowest one.
        let reversed = (misses >> 7).swap_bytes();
        Pits(reach.0 & (reversed.wrapping_sub(1) & !reversed).swap_bytes())
    }
}

impl Add for Row {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Row {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Pits {
    /// These pits if `keep`, and otherwise none, without a branch.
    #[inline]
    pub fn when(self, keep: bool) -> Self {
        Self(std::hint::select_unpredictable(keep, self.0, 0))
    }
}

impl BitOr for Pits {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Where the seeds of a sowing fall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    /// The seeds that fall on the mover's side.
    pub mine: Row,
    /// The seeds that fall on the opponent's side.
    pub theirs: Row,
    /// The opponent's pits up to that of the last seed; none if it falls on the mover's side.
    pub reach: Pits,
    /// How far to shift the opponent's row to read the last pit of `reach`, or past the row.
    last: u32,
}

impl Spread {
    /// The spread of the first `seeds` seeds from one of the mover's pits, counted from 0 to 5.
    #[inline]
    pub fn of(pit: usize, seeds: u8) -> &'static Self {
        static TABLE: [[Spread; ROW]; MOST_SEEDS + 1] = Spread::table();
        &TABLE[usize::from(seeds)][pit]
    }

    /// The seeds that fall on the mover's side and on the opponent's.
    #[inline]
    pub fn rows(&self) -> [Row; 2] {
        [self.mine, self.theirs]
    }

    /// Whether the last seed falls in a pit of the opponent's that `theirs` gives 2 or 3.
    #[inline]
    pub fn hits(&self, theirs: Row) -> bool {
        matches!((theirs.0 >> self.last) as u8, 2 | 3)
    }

    const fn table() -> [[Self; ROW]; MOST_SEEDS + 1] {
        let nothing = Self {
            mine: Row::EMPTY,
            theirs: Row::EMPTY,
            reach: Pits(0),
            last: PAST_ROW,
        };
        let mut table = [[nothing; ROW]; MOST_SEEDS + 1];
        let mut entry = ROW;
        while entry < ROW * table.len() {
            let (seeds, pit) = (entry / ROW, entry % ROW);
            // A lap is eleven pits, as it passes over the emptied one.
            let last = (pit + 1 + (seeds - 1) % (RING - 1)) % RING;
            table[seeds][pit] = table[seeds - 1][pit].then(last);
            entry += 1;
        }
        table
    }

    /// This spread and one more seed, in a pit counted from the mover's first.
    const fn then(mut self, pit: usize) -> Self {
        let seed: u64 = 1 << (8 * (pit % ROW));
        if pit < ROW {
            self.mine.0 += seed;
            self.reach = Pits(0);
            self.last = PAST_ROW;
        } else {
            self.theirs.0 += seed;
            self.reach = Pits((seed << 8) - 1);
            self.last = seed.ilog2();
        }
        self
    }
}
