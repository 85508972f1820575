//! One side's checkers, and sets of places as the bits of a word.

use super::{BAR, OFF};

/// The points from 1 to 24.
pub(super) const POINTS: u32 = (1 << BAR) - 2;

/// The places in a set, the lowest first.
#[inline]
pub(super) fn places(mut set: u32) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as u8);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The points in a set, as the other side numbers them.
#[inline]
pub(super) fn mirror(set: u32) -> u32 {
    set.reverse_bits() >> (31 - BAR) & POINTS
}

/// A side's checkers, in its own numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Side {
    /// By place. The spare room lets a masked index go unchecked.
    counts: [u8; 32],
    /// The places with at least one checker, and with at least two, [`OFF`] included.
    occupied: u32,
    stacked: u32,
}

impl Side {
    pub fn new(count_on: impl Fn(u8) -> u8) -> Self {
        let mut side = Self {
            counts: [0; 32],
            occupied: 0,
            stacked: 0,
        };
        for place in OFF..=BAR {
            let count = count_on(place);
            side.counts[usize::from(place)] = count;
            side.occupied |= u32::from(count >= 1) << place;
            side.stacked |= u32::from(count >= 2) << place;
        }
        side
    }

    pub fn start() -> Self {
        Self::new(|place| match place {
            24 => 2,
            8 => 3,
            6 | 13 => 5,
            _ => 0,
        })
    }

    #[inline]
    pub fn counts(&self) -> &[u8; 26] {
        self.counts.first_chunk().expect("26 is less than 32")
    }

    #[inline]
    pub fn count(&self, place: u8) -> u8 {
        self.counts[usize::from(place & 31)]
    }

    /// The places that hold a checker in play.
    #[inline]
    pub fn occupied(&self) -> u32 {
        self.occupied & !(1 << OFF)
    }

    /// The places that hold two or more checkers in play.
    #[inline]
    pub fn stacked(&self) -> u32 {
        self.stacked & !(1 << OFF)
    }

    /// The places that hold exactly one checker in play.
    #[inline]
    pub fn lone(&self) -> u32 {
        self.occupied() & !self.stacked
    }

    /// The place of the checker that has furthest to go.
    #[inline]
    pub fn rearmost(&self) -> u8 {
        (self.occupied | 1).ilog2() as u8
    }

    /// Moves one checker.
    #[inline]
    pub fn shift(&mut self, from: u8, to: u8) {
        let (from, to) = (usize::from(from & 31), usize::from(to & 31));
        self.counts[from] -= 1;
        self.occupied ^= 1 << from & !self.stacked;
        self.stacked ^= u32::from(self.counts[from] == 1) << from;
        self.counts[to] += 1;
        self.stacked |= 1 << to & self.occupied;
        self.occupied |= 1 << to;
    }
}
