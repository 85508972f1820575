//! Connect Four.
//!
//! Columns count from 0 in code and from 1 in text. Row 0 is at the bottom.
//!
//! ```
//! use games::{Game, Options, connect_four::ConnectFour};
//!
//! let mut game = ConnectFour::new(&Options::default())?;
//! for column in ["4", "5", "4", "5", "4", "5", "4"] {
//!     game.play(game.parse_move(column)?);
//! }
//! assert_eq!(game.outcome().and_then(|outcome| outcome.winner()), Some(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod draw;
mod lines;
mod text;

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::{
    Ending, Game, MoveError, OptionError, OptionSpec, Options, Outcome, Phase, Picture,
    PositionError, Random, discs,
};

/// The most columns that a board may have.
pub const MAX_COLUMNS: usize = 12;
/// The most rows that a board may have.
pub const MAX_ROWS: usize = 8;

/// What the seat to move sees, which is everything.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct View {
    /// By column and then row, from the bottom: 0 if empty, 1 for seat 0's disc, 2 for seat 1's.
    /// Cells beyond the board are 0.
    pub cells: [[u8; MAX_ROWS]; MAX_COLUMNS],
    /// The board's width.
    pub columns: u8,
    /// The board's height.
    pub rows: u8,
    /// The seat to move, 0 or 1.
    pub mover: u8,
    /// The discs on the board.
    pub played: u8,
}

/// A disc dropped into a column, written as the column's number from 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct Move {
    /// The column, from 0 at the left.
    pub column: u8,
}

/// For each set of the first eight columns, its moves and their number.
static OPEN_COLUMNS: [([Move; 8], u8); 256] = {
    let (mut table, mut index) = ([([Move { column: 0 }; 8], 0); 256], 0);
    while index < 256 * 8 {
        let (set, column) = (index / 8, index % 8);
        let (moves, count) = &mut table[set];
        if set >> column & 1 == 1 {
            moves[*count as usize].column = column as u8;
            *count += 1;
        }
        index += 1;
    }
    table
};

/// A game of Connect Four. Its sets of cells are bitboards, in which bit `8 * column + row`
/// stands for a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConnectFour {
    discs: [u128; 2],
    /// Bit `n` is set if column `n` has room.
    open_columns: u16,
    columns: u8,
    rows: u8,
    played: u8,
    /// Whether the seat that moved last has four in a line.
    is_won: bool,
}

impl ConnectFour {
    /// The board's width.
    #[inline]
    pub fn columns(&self) -> usize {
        self.columns.into()
    }

    /// The board's height.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows.into()
    }

    /// The seat to move. In a finished game, the one that would have been.
    #[inline]
    pub fn mover(&self) -> usize {
        usize::from(self.played & 1)
    }

    /// The cells that hold a seat's discs.
    #[inline]
    pub fn discs(&self, seat: usize) -> u128 {
        self.discs[seat]
    }

    /// The cell that a legal move would fill.
    #[inline]
    pub fn landing(&self, legal: Move) -> u128 {
        1 << (8 * u32::from(legal.column) + self.height(legal.column))
    }

    /// The lowest empty cell of each column.
    #[inline]
    pub fn landings(&self) -> u128 {
        (self.filled() << 1 | lines::in_every_column(1)) & self.board() & !self.filled()
    }

    /// The empty cells in which a disc would give a seat four in a line, whether or not a disc can
    /// land there yet.
    #[inline]
    pub fn winning_cells(&self, seat: usize) -> u128 {
        lines::completions(self.discs[seat]) & self.board() & !self.filled()
    }

    #[inline]
    fn filled(&self) -> u128 {
        self.discs[0] | self.discs[1]
    }

    #[inline]
    fn board(&self) -> u128 {
        lines::in_every_column(u8::MAX >> (8 - self.rows)) & ((1 << (8 * self.columns)) - 1)
    }

    #[inline]
    fn height(&self, column: u8) -> u32 {
        ((self.filled() >> (8 * column)) as u8).trailing_ones()
    }

    fn with_discs(columns: u8, rows: u8, discs: [u128; 2]) -> Self {
        let mut game = Self {
            discs,
            open_columns: 0,
            columns,
            rows,
            played: (discs[0] | discs[1]).count_ones() as u8,
            is_won: discs.into_iter().any(lines::has_four),
        };
        for column in 0..columns {
            game.open_columns |= u16::from(game.height(column) < rows.into()) << column;
        }
        game
    }
}

impl Game for ConnectFour {
    const NAME: &'static str = "connect-four";
    const SUMMARY: &'static str = "Connect Four: drop discs into columns, and get four in a line";
    const OPTIONS: &'static [OptionSpec] = &[
        OptionSpec::new("columns", "7", "The board's width, from 4 to 12"),
        OptionSpec::new("rows", "6", "The board's height, from 4 to 8"),
    ];
    const HAS_CHANCE: bool = false;
    const SHARES_HISTORY: bool = true;
    const MAX_MOVES: usize = MAX_COLUMNS;
    const CODE_BITS: u32 = 4;

    type View = View;
    type Move = Move;

    fn new(options: &Options) -> Result<Self, OptionError> {
        options.allow_specs(Self::OPTIONS)?;
        let columns = options.number("columns", 4..=MAX_COLUMNS as u8)?;
        let rows = options.number("rows", 4..=MAX_ROWS as u8)?;
        Ok(Self::with_discs(
            columns.unwrap_or(7),
            rows.unwrap_or(6),
            [0; 2],
        ))
    }

    fn options(&self) -> Options {
        let options = Options::default().with("columns", self.columns);
        options.with("rows", self.rows)
    }

    #[inline]
    fn may_end_soon(&self) -> bool {
        let is_nearly_full = self.played + 2 >= self.columns * self.rows;
        is_nearly_full || self.winning_cells(0) | self.winning_cells(1) != 0
    }

    fn opening_moves(&self) -> u32 {
        6
    }

    #[inline]
    fn phase(&self) -> Phase {
        if self.is_won || self.open_columns == 0 {
            Phase::Over
        } else {
            Phase::Move(self.mover())
        }
    }

    #[inline]
    fn write_moves(&self, out: &mut [Move]) -> usize {
        let first_eight = &OPEN_COLUMNS[usize::from(self.open_columns as u8)];
        out[..8].copy_from_slice(&first_eight.0);
        let mut count = usize::from(first_eight.1);
        for column in 8..self.columns {
            out[count] = Move { column };
            count += usize::from(self.open_columns >> column & 1);
        }
        count
    }

    #[inline(always)]
    fn play(&mut self, legal: Move) {
        let fills_column = self.height(legal.column) + 1 == u32::from(self.rows);
        let discs = self.discs[self.mover()] | self.landing(legal);
        self.discs[self.mover()] = discs;
        self.open_columns ^= u16::from(fills_column) << legal.column;
        self.is_won = lines::has_four(discs);
        self.played += 1;
    }

    #[inline(always)]
    fn view(&self) -> View {
        let [first, second] = self.discs.map(u128::to_le_bytes);
        let mut cells = [[0; MAX_ROWS]; MAX_COLUMNS];
        let mut fill =
            |column: usize| cells[column] = discs::cells_of(first[column], second[column]);
        (0..7).for_each(&mut fill);
        if self.columns > 7 {
            (7..MAX_COLUMNS).for_each(fill);
        }
        View {
            cells,
            columns: self.columns,
            rows: self.rows,
            mover: self.played & 1,
            played: self.played,
        }
    }

    fn from_view(view: &View, _: usize, _: &[Move], _: &mut impl Random) -> Self {
        let discs = [0, 1].map(|seat| {
            let columns = view.cells.iter().rev();
            columns.fold(0, |all, &cells| {
                all << 8 | u128::from(discs::bits_of(cells, seat))
            })
        });
        Self::with_discs(view.columns, view.rows, discs)
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        if self.is_won {
            return Some(Outcome::win(1 - self.mover(), Ending::Normal));
        }
        (self.open_columns == 0).then(|| Outcome::shared(0b11, Ending::NoMove))
    }

    #[inline]
    fn points(&self, seat: usize) -> i32 {
        i32::from(self.is_won && seat != self.mover())
    }

    #[inline]
    fn encode(legal: Move) -> u32 {
        legal.column.into()
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        text::parse_move(self, text).map_err(|rule| MoveError::new(text, rule))
    }

    fn position(&self) -> Option<String> {
        Some(text::rows(self, "").join("/"))
    }

    fn with_position(&self, text: &str) -> Result<Self, PositionError> {
        text::parse_position(self, text).map_err(|rule| PositionError::new(text, rule))
    }

    fn draw(&self, _: Option<usize>) -> String {
        draw::terminal(self)
    }

    fn picture(&self) -> Picture {
        draw::picture(self)
    }
}
