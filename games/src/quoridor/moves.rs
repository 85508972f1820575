//! Cells and moves.

use std::fmt::{self, Debug, Display};

use bytemuck::{Pod, Zeroable};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

/// A cell, counted from 0 at the bottom left: `e8` is column 4, row 7.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct Cell {
    /// The column, from the left.
    pub column: u8,
    /// The row, from the bottom.
    pub row: u8,
}

impl Cell {
    /// The cell in this column and row.
    #[inline]
    pub const fn new(column: u8, row: u8) -> Self {
        Self { column, row }
    }
}

impl Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = char::from(b'a'.saturating_add(self.column));
        write!(f, "{letter}{}", u16::from(self.row) + 1)
    }
}

/// What a move does at its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The pawn goes there.
    Pawn = 0,
    /// A wall goes under the cell and its right-hand neighbour.
    Horizontal = 1,
    /// A wall goes to the right of the cell and the one below.
    Vertical = 2,
}

/// A pawn move such as `e8`, or a wall such as `a3h`. In JSON it has a `kind`, a `column` and a `row`.
///
/// ```
/// use games::quoridor::{Cell, Kind, Move};
/// assert_eq!(Move::new(Kind::Horizontal, Cell::new(0, 2)).to_string(), "a3h");
/// ```
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct Move {
    /// column + 32 x row + 1024 x kind, where kind is 0 for the pawn, 1 horizontal and 2 vertical.
    pub code: u16,
}

impl Move {
    /// The move of this kind at a cell, whose column and row are below 32.
    #[inline]
    pub const fn new(kind: Kind, cell: Cell) -> Self {
        Self {
            code: (kind as u16) << 10 | (cell.row as u16 & 31) << 5 | cell.column as u16 & 31,
        }
    }

    /// What the move does.
    #[inline]
    pub const fn kind(self) -> Kind {
        match self.code >> 10 {
            0 => Kind::Pawn,
            1 => Kind::Horizontal,
            _ => Kind::Vertical,
        }
    }

    /// Where the pawn lands, or the top left of the four cells that the wall runs between.
    #[inline]
    pub const fn cell(self) -> Cell {
        Cell::new(self.code as u8 & 31, (self.code >> 5) as u8 & 31)
    }

    /// The same kind of move, this many columns to the right and rows up.
    #[inline]
    pub(super) const fn shifted(self, columns: i16, rows: i16) -> Self {
        Self {
            code: self.code.wrapping_add_signed(columns + 32 * rows),
        }
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = ["", "h", "v"][self.kind() as usize];
        f.pad(&format!("{}{suffix}", self.cell()))
    }
}

impl Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Move", 3)?;
        fields.serialize_field("kind", &self.kind())?;
        fields.serialize_field("column", &self.cell().column)?;
        fields.serialize_field("row", &self.cell().row)?;
        fields.end()
    }
}
