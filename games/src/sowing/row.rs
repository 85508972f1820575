//! Six pits in one word, a byte each, so that a sowing is an addition and a capture a mask.

use std::ops::{Add, BitOr, Sub};

use super::{RING, ROW};

/// A 1 in each pit's byte.
const ONES: u64 = 0x0101_0101_0101;
/// The top bit of each pit's byte, which no count reaches.
const TOPS: u64 = ONES << 7;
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

    /// Both sides of a ring.
    pub fn split(ring: [u8; RING]) -> [Self; 2] {
        bytemuck::cast::<_, [[u8; ROW]; 2]>(ring).map(Self::new)
    }

    /// The ring that both sides make.
    #[inline]
    pub fn join([first, second]: [Self; 2]) -> [u8; RING] {
        let bytes = (u128::from(first.0) | u128::from(second.0) << (8 * ROW)).to_le_bytes();
        std::array::from_fn(|pit| bytes[pit])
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

    /// Each count times 64, which leaves room for a count below 64 beside one of at most 3.
    #[inline]
    pub fn raised(self) -> Self {
        Self(self.0 << 6)
    }

    /// Bit `n` is set if pit `n` holds at least as many seeds as in `least`.
    #[inline]
    pub fn at_least(self, least: Self) -> u8 {
        // Each top bit lands on its own bit of the product's last byte.
        const GATHER: u64 = 0x0002_0408_1020_4081;
        ((((self.0 | TOPS) - least.0) & TOPS).wrapping_mul(GATHER) >> 56) as u8
    }

    /// The unbroken run of pits with 2 or 3 seeds that ends at the last pit of `reach`, which
    /// starts at the row's first pit.
    #[inline]
    pub fn chain(self, reach: Pits) -> Pits {
        let off_by = (self.0 & !ONES) ^ (2 * ONES);
        let misses = (off_by + (TOPS - ONES)) & TOPS & reach.0;
        let past_last_miss = (misses << 1 | 1).ilog2();
        Pits(reach.0 & u64::MAX << past_last_miss)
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
}

impl Spread {
    /// The spread of the first `seeds` seeds from one of the mover's pits, counted from 0 to 5.
    #[inline]
    pub fn of(pit: usize, seeds: u8) -> &'static Self {
        static TABLE: [[Spread; ROW]; MOST_SEEDS + 1] = Spread::table();
        &TABLE[usize::from(seeds)][pit]
    }

    const fn table() -> [[Self; ROW]; MOST_SEEDS + 1] {
        let nothing = Self {
            mine: Row::EMPTY,
            theirs: Row::EMPTY,
            reach: Pits(0),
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
        let seed = 1 << (8 * (pit % ROW));
        if pit < ROW {
            self.mine.0 += seed;
            self.reach = Pits(0);
        } else {
            self.theirs.0 += seed;
            self.reach = Pits((seed << 8) - 1);
        }
        self
    }
}
