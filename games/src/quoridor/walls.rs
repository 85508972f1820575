//! Sets of walls.

use bytemuck::{Pod, Zeroable, cast};
use serde::Serialize;

use super::{Cell, Kind, Move};

/// A set of walls, by their centres. Bit `c` of entry `r` is the wall whose centre lies between
/// rows `r` and `r + 1` and between columns `c` and `c + 1`. So `a2h` is bit 0 of `horizontal[0]`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct Walls {
    /// The walls that part two rows.
    pub horizontal: [u32; 24],
    /// The walls that part two columns.
    pub vertical: [u32; 24],
}

impl Walls {
    /// Whether this move is a wall of the set.
    #[inline]
    pub fn contains(&self, wall: Move) -> bool {
        let rows = match wall.kind() {
            Kind::Pawn => return false,
            Kind::Horizontal => &self.horizontal,
            Kind::Vertical => &self.vertical,
        };
        let Cell { column, row } = wall.cell();
        let row = rows.get(usize::from(row).wrapping_sub(1));
        row.is_some_and(|bits| bits >> column & 1 != 0)
    }

    /// The walls of the set, in the order of legal moves.
    pub fn iter(&self) -> impl Iterator<Item = Move> {
        let kinds = [
            (Kind::Horizontal, &self.horizontal),
            (Kind::Vertical, &self.vertical),
        ];
        kinds.into_iter().flat_map(|(kind, rows)| {
            (1..).zip(rows).flat_map(move |(row, &bits)| {
                let columns = (0..(32 - bits.leading_zeros()) as u8)
                    .filter(move |column| bits >> column & 1 != 0);
                columns.map(move |column| Move::new(kind, Cell::new(column, row)))
            })
        })
    }

    #[inline]
    pub(super) fn insert(&mut self, wall: Move) {
        let rows = match wall.kind() {
            Kind::Horizontal => &mut self.horizontal,
            _ => &mut self.vertical,
        };
        let Cell { column, row } = wall.cell();
        rows[usize::from(row) - 1] |= 1 << column;
    }
}

/// For each byte, the places of its set bits, and their number.
static SET_BITS: ([[u16; 8]; 256], [u8; 256]) = {
    let (mut places, mut counts) = ([[0; 8]; 256], [0; 256]);
    let mut index = 0;
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        if byte >> bit & 1 != 0 {
            places[byte][counts[byte] as usize] = bit as u16;
            counts[byte] += 1;
        }
        index += 1;
    }
    (places, counts)
};

/// Writes `first`, shifted right by each set bit of `columns`, and returns their number. It fills
/// eight places whatever that number, which takes no branch.
#[inline]
pub(super) fn write_eight(first: Move, columns: u8, out: &mut [Move]) -> usize {
    let (places, counts) = &SET_BITS;
    // No code overflows, so one wide sum adds all eight.
    let [places, firsts] = [places[usize::from(columns)], [first.code; 8]].map(cast::<_, u128>);
    out[..8].copy_from_slice(&cast::<_, [Move; 8]>(places + firsts));
    counts[usize::from(columns)].into()
}
