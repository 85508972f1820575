//! Lines of four on a bitboard, in which bit `8 * column + row` stands for a cell.

/// The cells of every column whose rows are set in `rows`.
#[inline]
pub(super) const fn in_every_column(rows: u8) -> u128 {
    u128::from_le_bytes([rows; 16])
}

/// Up, right, up and right, and down and right: the distance in bits from a cell to the next, and
/// the cells from which a line can start without wrapping into another column.
const DIRECTIONS: [(u32, u128); 4] = [
    (1, in_every_column(0b0001_1111)),
    (8, u128::MAX),
    (9, in_every_column(0b0001_1111)),
    (7, in_every_column(0b1111_1000)),
];

/// Evaluates an expression of `$discs` and of the type `$Bits`. That has 64 bits, which take half
/// the work, if the first `$columns` columns hold all the discs.
macro_rules! narrowest {
    ($discs:ident, $columns:literal, $Bits:ident => $body:expr) => {
        if $discs >> (8 * $columns) == 0 {
            type $Bits = u64;
            let $discs = $discs as u64;
            u128::from($body)
        } else {
            type $Bits = u128;
            $body
        }
    };
}

/// Whether four of these discs are in a line.
#[inline]
pub(super) fn has_four(discs: u128) -> bool {
    let starts = narrowest!(discs, 8, Bits => {
        let mut starts = 0;
        for (step, may_start) in DIRECTIONS {
            let pairs = discs & discs >> step;
            starts |= pairs & pairs >> (2 * step) & may_start as Bits;
        }
        starts
    });
    starts != 0
}

/// The cells that make a line of four with three of these discs. Some may be off the board.
#[inline]
pub(super) fn completions(discs: u128) -> u128 {
    // Such a cell may lie one column beyond the discs.
    narrowest!(discs, 7, Bits => {
        let mut cells = 0;
        for (step, may_start) in DIRECTIONS {
            let [a, b, c, d] = [0, 1, 2, 3].map(|place| discs >> (place * step) & may_start as Bits);
            cells |= b & c & d | (a & c & d) << step | (a & b & d) << (2 * step);
            cells |= (a & b & c) << (3 * step);
        }
        cells
    })
}
