//! Tiles, and sets of them as the bits of a word.

use std::fmt::{self, Display};
use std::ops::{BitAnd, BitOr, Sub};

use super::MAX_TILES;
use crate::Random;

/// How many numbers a tile's half can show.
pub(super) const NUMBERS: usize = 10;

/// One tile, written `3-5`. Tiles go by their lower number, then their higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tile(u8);

/// The index of a number's double, which is the first tile whose lower number it is.
const fn double_index(low: usize) -> usize {
    low * (2 * NUMBERS + 1 - low) / 2
}

/// The numbers of each tile, padded so that any six bits index it.
static HALVES: [[u8; 2]; 64] = {
    let mut table = [[0; 2]; 64];
    let mut index = 1;
    while index < MAX_TILES {
        table[index] = match table[index - 1] {
            [low, 9] => [low + 1; 2],
            [low, high] => [low, high + 1],
        };
        index += 1;
    }
    table
};

/// The tiles that show each number.
static SHOWING: [u64; NUMBERS] = {
    let mut table = [0; NUMBERS];
    let mut index = 0;
    while index < MAX_TILES {
        table[HALVES[index][0] as usize] |= 1 << index;
        table[HALVES[index][1] as usize] |= 1 << index;
        index += 1;
    }
    table
};

impl Tile {
    /// The tile with these numbers, in either order. Each is at most 9.
    #[inline]
    pub fn new(a: u8, b: u8) -> Self {
        Self(double_index(a.min(b).into()) as u8 + a.abs_diff(b))
    }

    /// Its lower number, then its higher.
    #[inline]
    pub fn halves(self) -> [u8; 2] {
        HALVES[usize::from(self.0) % HALVES.len()]
    }

    /// The sum of its numbers.
    #[inline]
    pub fn pips(self) -> u8 {
        self.halves().iter().sum()
    }

    /// Its place among all tiles, from 0 for `0-0` to 54 for `9-9`.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub(super) fn from_index(index: usize) -> Self {
        Self(index as u8)
    }
}

impl Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = self.halves();
        write!(f, "{low}-{high}")
    }
}

/// A set of tiles.
///
/// ```
/// use games::dominoes::{Tile, Tiles};
///
/// let sixes = Tiles::up_to(6) & Tiles::showing(6);
/// assert_eq!(sixes.len(), 7);
/// assert!(sixes.contains(Tile::new(6, 2)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tiles(u64);

impl Tiles {
    /// The whole set whose highest number is `max_pip`.
    #[inline]
    pub fn up_to(max_pip: u8) -> Self {
        let higher = SHOWING.iter().skip(usize::from(max_pip) + 1);
        Self(higher.fold((1 << MAX_TILES) - 1, |set, tiles| set & !tiles))
    }

    /// Every tile that shows this number, which is at most 9.
    #[inline]
    pub fn showing(number: u8) -> Self {
        Self(SHOWING[usize::from(number)])
    }

    /// Every tile that matches one of these ends.
    #[inline]
    pub(super) fn matching([left, right]: [u8; 2]) -> Self {
        Self::showing(left) | Self::showing(right)
    }

    /// The doubles of this number and of those above it.
    #[inline]
    pub(super) fn doubles_from(number: u8) -> Self {
        let numbers = usize::from(number)..NUMBERS;
        Self(numbers.fold(0, |set, number| set | 1 << double_index(number)))
    }

    /// How many tiles it has.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether it has no tile.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has this tile.
    #[inline]
    pub fn contains(self, tile: Tile) -> bool {
        self.0 >> tile.0 & 1 != 0
    }

    /// Its tiles, in order.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Tile> {
        std::iter::from_fn(move || {
            let first = (self.0 != 0).then_some(Tile(self.0.trailing_zeros() as u8));
            self.0 &= self.0.wrapping_sub(1);
            first
        })
    }

    #[inline]
    pub(super) fn highest_double(self) -> Option<Tile> {
        let index = (self & Self::doubles_from(0)).0.checked_ilog2()?;
        Some(Tile(index as u8))
    }

    /// The same as `iter().nth(rng.below(len()))`, without a loop.
    #[inline]
    pub(super) fn pick(self, rng: &mut impl Random) -> Tile {
        const ONES: u64 = u64::MAX / 255;
        // How many bytes of a running total, each below 128, are at most `rank`.
        let passed = |totals: u64, rank: u64| {
            let at_most = (((rank | 128) * ONES - totals) >> 7) & ONES;
            at_most.wrapping_mul(ONES) >> 56
        };
        let pairs = self.0 - ((self.0 >> 1) & (0x55 * ONES));
        let nibbles = (pairs & (0x33 * ONES)) + ((pairs >> 2) & (0x33 * ONES));
        let byte_totals = ((nibbles + (nibbles >> 4)) & (0x0f * ONES)).wrapping_mul(ONES);
        let rank = rng.below((byte_totals >> 56) as usize) as u64;

        let shift = 8 * passed(byte_totals, rank);
        let rank = rank - ((byte_totals << 8 >> shift) & 255);
        let bit_a_byte = (((self.0 >> shift) & 255) * ONES) & 0x8040_2010_0804_0201;
        let bit_totals = (((bit_a_byte + 127 * ONES) >> 7) & ONES).wrapping_mul(ONES);
        Tile((shift + passed(bit_totals, rank)) as u8)
    }

    /// Bit `high` of row `low` is set for each tile.
    #[inline]
    pub(super) fn rows(self) -> [u16; NUMBERS] {
        std::array::from_fn(|low| ((self.0 >> double_index(low) << low) % (1 << NUMBERS)) as u16)
    }

    #[inline]
    pub(super) fn from_rows(rows: [u16; NUMBERS]) -> Self {
        let row = |low: usize| u64::from(rows[low]) >> low << double_index(low);
        Self((0..NUMBERS).fold(0, |set, low| set | row(low)))
    }
}

impl From<Tile> for Tiles {
    #[inline]
    fn from(tile: Tile) -> Self {
        Self(1 << tile.0)
    }
}

impl BitOr for Tiles {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Tiles {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Tiles {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
