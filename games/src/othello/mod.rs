//! Othello.
//!
//! Seat 0 is Black. Square `a1` is at the top left, in row 0 and column 0.
//!
//! ```
//! use games::{Game, Options, othello::Othello};
//!
//! let mut game = Othello::new(&Options::default())?;
//! game.play(game.parse_move("d3")?);
//! assert_eq!((game.points(0), game.points(1)), (4, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod draw;
mod rays;
mod text;

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::{
    Ending, Game, MoveError, OptionError, OptionSpec, Options, Outcome, Phase, Picture,
    PositionError, Random, discs,
};

/// What the seat to move sees, which is everything.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct View {
    /// By row and then column: 0 if empty, 1 for seat 0's black disc, 2 for seat 1's white one.
    pub cells: [[u8; 8]; 8],
    /// The number of discs that each seat has.
    pub discs: [u8; 2],
    /// The seat to move, 0 or 1.
    pub mover: u8,
    /// The number of empty squares.
    pub empty: u8,
}

/// A disc placed on a square, written as the column's letter and the row's number: `d3`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct Move {
    /// From 0 at the top. Its text counts from 1.
    pub row: u8,
    /// From 0 at the left, which is `a`.
    pub column: u8,
}

impl Move {
    /// The square as a bitboard.
    #[inline]
    pub fn square(self) -> u64 {
        1 << Othello::encode(self)
    }
}

/// A game of Othello. Its sets of squares are bitboards, in which bit `8 * row + column` stands
/// for a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Othello {
    discs: [u64; 2],
    /// Where the mover may play.
    legal: u64,
    mover: u8,
    is_over: bool,
}

impl Othello {
    /// The seat to move. In a finished game, the one that would have been.
    #[inline]
    pub fn mover(&self) -> usize {
        usize::from(self.mover & 1)
    }

    /// The squares that hold a seat's discs.
    #[inline]
    pub fn discs(&self, seat: usize) -> u64 {
        self.discs[seat]
    }

    /// The squares on which a seat could play, if it were to move.
    #[inline]
    pub fn legal_squares(&self, seat: usize) -> u64 {
        if seat == self.mover() {
            return self.legal;
        }
        rays::legal_squares(self.discs[seat], self.discs[1 - seat])
    }

    /// The discs that a legal move would turn over.
    #[inline]
    pub fn flips(&self, legal: Move) -> u64 {
        let mover = self.mover();
        rays::flips(legal.square(), self.discs[mover], self.discs[1 - mover])
    }

    #[inline]
    fn at(discs: [u64; 2], mover: usize) -> Self {
        let (mine, theirs) = (discs[mover], discs[1 - mover]);
        let legal = rays::legal_squares(mine, theirs);
        Self {
            discs,
            legal,
            mover: mover as u8,
            is_over: legal == 0 && rays::legal_squares(theirs, mine) == 0,
        }
    }

    #[inline]
    fn counts(&self) -> [u8; 2] {
        self.discs.map(|discs| discs.count_ones() as u8)
    }
}

/// Black has e4 and d5, and White d4 and e5.
const START: [u64; 2] = [1 << 28 | 1 << 35, 1 << 27 | 1 << 36];

/// By the bit of its square.
static MOVES: [Move; 64] = {
    let (mut moves, mut square) = ([Move { row: 0, column: 0 }; 64], 0);
    while square < 64 {
        (moves[square as usize].row, moves[square as usize].column) = (square / 8, square % 8);
        square += 1;
    }
    moves
};

impl Game for Othello {
    const NAME: &'static str = "othello";
    const SUMMARY: &'static str = "Othello: enclose discs to turn them over, and end with more";
    const OPTIONS: &'static [OptionSpec] = &[];
    const HAS_CHANCE: bool = false;
    const SHARES_HISTORY: bool = true;
    /// Every square but the middle four, as a position given as text need not be reachable.
    const MAX_MOVES: usize = 60;
    const CODE_BITS: u32 = 6;

    type View = View;
    type Move = Move;

    fn new(options: &Options) -> Result<Self, OptionError> {
        options.allow_specs(Self::OPTIONS)?;
        Ok(Self::at(START, 0))
    }

    fn options(&self) -> Options {
        Options::default()
    }

    #[inline]
    fn may_end_soon(&self) -> bool {
        // The shortest game has nine moves, and so ends with 13 discs.
        (self.discs[0] | self.discs[1]).count_ones() + 2 >= 13
    }

    fn opening_moves(&self) -> u32 {
        6
    }

    #[inline]
    fn phase(&self) -> Phase {
        if self.is_over {
            Phase::Over
        } else {
            Phase::Move(self.mover())
        }
    }

    #[inline]
    fn write_moves(&self, out: &mut [Move]) -> usize {
        let mut left = self.legal;
        for (count, written) in out.iter_mut().enumerate() {
            if left == 0 {
                return count;
            }
            *written = MOVES[left.trailing_zeros() as usize];
            left &= left - 1;
        }
        out.len()
    }

    #[inline]
    fn play(&mut self, legal: Move) {
        let flips = self.flips(legal);
        let mut discs = self.discs.map(|discs| discs ^ flips);
        discs[self.mover()] |= legal.square();
        *self = Self::at(discs, 1 - self.mover());
    }

    fn pass(&mut self) {
        *self = Self::at(self.discs, 1 - self.mover());
    }

    #[inline]
    fn view(&self) -> View {
        let ([black, white], discs) = (self.discs.map(u64::to_le_bytes), self.counts());
        View {
            cells: std::array::from_fn(|row| discs::cells_of(black[row], white[row])),
            discs,
            mover: self.mover,
            empty: 64 - discs[0] - discs[1],
        }
    }

    fn from_view(view: &View, seat: usize, _: &[Move], _: &mut impl Random) -> Self {
        let rows = |seat| view.cells.map(|cells| discs::bits_of(cells, seat));
        Self::at([0, 1].map(rows).map(u64::from_le_bytes), seat)
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        self.is_over
            .then(|| Outcome::by_points(self.counts(), Ending::Normal))
    }

    #[inline]
    fn points(&self, seat: usize) -> i32 {
        self.discs[seat].count_ones() as i32
    }

    #[inline]
    fn encode(legal: Move) -> u32 {
        8 * u32::from(legal.row) + u32::from(legal.column)
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        text::parse_move(self, text).map_err(|rule| MoveError::new(text, rule))
    }

    fn position(&self) -> Option<String> {
        Some(text::position(self))
    }

    fn with_position(&self, text: &str) -> Result<Self, PositionError> {
        text::parse_position(text).map_err(|rule| PositionError::new(text, rule))
    }

    fn draw(&self, _: Option<usize>) -> String {
        draw::terminal(self)
    }

    fn picture(&self) -> Picture {
        draw::picture(self)
    }
}
