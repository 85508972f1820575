//! Bitboards: sets of the points where grid lines meet.
//!
//! Points run from (0, 0) at the bottom left to (size, size). A cell goes by its bottom left
//! corner, a wall by its centre, and a cell's side by its left or lower end.

use std::array;
use std::ops::{BitAnd, BitOr, Not, Range};

/// A set of points. A shift may carry points off the board or round its edge, so mask the result.
pub(super) trait Grid:
    Copy + Eq + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    /// The largest board whose points fit.
    const MAX_SIZE: u8;
    const EMPTY: Self;

    fn rectangle(xs: Range<u8>, ys: Range<u8>) -> Self;
    /// The centres that one half of a [`Walls`](super::Walls) lists.
    fn from_centres(rows: &[u32; 24]) -> Self;
    /// The inverse of `from_centres`, for one of its rows.
    fn centres(self, row: u8) -> u32;
    /// One point of a set that is not empty.
    fn first(self) -> Self;
    fn up(self) -> Self;
    fn down(self) -> Self;
    fn left(self) -> Self;
    fn right(self) -> Self;

    #[inline]
    fn point(x: u8, y: u8) -> Self {
        Self::rectangle(x..x + 1, y..y + 1)
    }

    #[inline]
    fn with_left_and_right(self) -> Self {
        self | self.left() | self.right()
    }

    #[inline]
    fn with_up_and_down(self) -> Self {
        self | self.up() | self.down()
    }

    /// The points one link away to either side. A link goes by its left end.
    #[inline]
    fn sideways(self, links: Self) -> Self {
        (self & links).right() | self.left() & links
    }

    /// The points one link above or below. A link goes by its lower end.
    #[inline]
    fn upright(self, links: Self) -> Self {
        (self & links).up() | self.down() & links
    }
}

/// Boards up to 9x9: point (x, y) is bit `STRIDE * y + x`.
pub(super) type Small = u128;

const STRIDE: u8 = 10;

impl Grid for Small {
    const MAX_SIZE: u8 = STRIDE - 1;
    const EMPTY: Self = 0;

    #[inline]
    fn rectangle(xs: Range<u8>, ys: Range<u8>) -> Self {
        const LEFT_EDGE: u128 = ((1 << (STRIDE * STRIDE)) - 1) / ((1 << STRIDE) - 1);
        let row: u32 = (1 << xs.end) - (1 << xs.start);
        let rows: u128 = (1 << (STRIDE * ys.end)) - (1 << (STRIDE * ys.start));
        (LEFT_EDGE * u128::from(row)) & rows
    }

    #[inline]
    fn point(x: u8, y: u8) -> Self {
        1 << (STRIDE * y + x)
    }

    #[inline]
    fn from_centres(rows: &[u32; 24]) -> Self {
        let placed = |y: u8| u128::from(rows[usize::from(y) - 1]) << (STRIDE * y + 1);
        (1..Self::MAX_SIZE).map(placed).fold(0, BitOr::bitor)
    }

    #[inline]
    fn centres(self, row: u8) -> u32 {
        (self >> (STRIDE * (row + 1) + 1)) as u32 & 0xff
    }

    #[inline]
    fn first(self) -> Self {
        self & self.wrapping_neg()
    }

    #[inline]
    fn up(self) -> Self {
        self << STRIDE
    }

    #[inline]
    fn down(self) -> Self {
        self >> STRIDE
    }

    #[inline]
    fn left(self) -> Self {
        self >> 1
    }

    #[inline]
    fn right(self) -> Self {
        self << 1
    }
}

/// Any board: point (x, y) is bit `x` of entry `y`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Large([u32; super::MAX_SIZE as usize + 1]);

impl Large {
    #[inline]
    fn from_fn(row: impl Fn(usize) -> u32) -> Self {
        Self(array::from_fn(row))
    }
}

fn row_or_none(rows: &[u32], y: usize) -> u32 {
    rows.get(y).copied().unwrap_or(0)
}

impl Grid for Large {
    const MAX_SIZE: u8 = super::MAX_SIZE;
    const EMPTY: Self = Self([0; super::MAX_SIZE as usize + 1]);

    fn rectangle(xs: Range<u8>, ys: Range<u8>) -> Self {
        let mut grid = Self::EMPTY;
        grid.0[ys.start.into()..ys.end.into()].fill((1 << xs.end) - (1 << xs.start));
        grid
    }

    fn from_centres(rows: &[u32; 24]) -> Self {
        Self::from_fn(|y| row_or_none(rows, y.wrapping_sub(1)) << 1)
    }

    fn centres(self, row: u8) -> u32 {
        self.0[usize::from(row) + 1] >> 1
    }

    fn first(self) -> Self {
        let mut grid = Self::EMPTY;
        if let Some(y) = self.0.iter().position(|&row| row != 0) {
            grid.0[y] = 1 << self.0[y].trailing_zeros();
        }
        grid
    }

    fn up(self) -> Self {
        Self::from_fn(|y| row_or_none(&self.0, y.wrapping_sub(1)))
    }

    fn down(self) -> Self {
        Self::from_fn(|y| row_or_none(&self.0, y + 1))
    }

    fn left(self) -> Self {
        Self::from_fn(|y| self.0[y] >> 1)
    }

    fn right(self) -> Self {
        Self::from_fn(|y| self.0[y] << 1)
    }
}

impl BitAnd for Large {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::from_fn(|y| self.0[y] & other.0[y])
    }
}

impl BitOr for Large {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::from_fn(|y| self.0[y] | other.0[y])
    }
}

impl Not for Large {
    type Output = Self;

    fn not(self) -> Self {
        Self::from_fn(|y| !self.0[y])
    }
}
