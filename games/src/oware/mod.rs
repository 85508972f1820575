//! Two-colour Oware: red and black seeds, and two special seeds that are of both colours.
//!
//! Pits count from 0 in code and from 1 in text. Seat 1 owns the first six.
//!
//! ```
//! use games::{Game, Options, oware::Oware};
//!
//! let mut game = Oware::new(&Options::default())?;
//! for text in ["4S", "9S", "4R2"] {
//!     game.play(game.parse_move(text)?);
//! }
//! assert_eq!(game.special()[5], 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod check;
mod text;

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::sowing::{self, RING, ROW, Row, Sowable, Trail, draw};
use crate::{
    Ending, Game, MoveError, OptionError, OptionSpec, Options, Outcome, Paint, Phase, Picture,
    Random,
};
use board::{Board, Side};

/// The seeds in a game, the two special ones included.
pub const SEEDS: u8 = 74;
/// The colour of a sowing in which red falls first.
pub const RED: u8 = 0;
/// The colour of a sowing in which black falls first.
pub const BLACK: u8 = 1;
/// The colour of a move that places a special seed.
pub const SPECIAL: u8 = 2;

/// What the seat to move sees, which is everything.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct View {
    /// The red seeds in each pit, in the order of sowing. Seat 0 owns pits 0 to 5.
    pub red: [u8; 12],
    /// The black seeds in each pit.
    pub black: [u8; 12],
    /// The special seeds in each pit.
    pub special: [u8; 12],
    /// The seeds that each seat has taken.
    pub points: [u8; 2],
    /// The seat to move, 0 or 1.
    pub mover: u8,
    /// The special seeds still to be placed: 2, 1, and then 0.
    pub unplaced: u8,
}

/// A special seed placed (`4S`), or a sowing (`10B`, `3R2`).
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct Move {
    /// The pit's index in the view. Its text counts from 1.
    pub pit: u8,
    /// The colour that falls first, 0 for red or 1 for black; 2 places a special seed.
    pub colour: u8,
    /// The place of the pit's special seeds in the order of falling, from 1; 0 if none is sown.
    pub place: u8,
}

impl Move {
    #[inline]
    const fn new(pit: u8, colour: u8, place: u8) -> Self {
        Self { pit, colour, place }
    }
}

/// A game of two-colour Oware.
#[derive(Debug, PartialEq, Eq)]
#[repr(C)] // What every move touches comes first.
pub struct Oware {
    now: Position,
    trail: Trail<Board>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Position {
    board: Board,
    points: [u8; 2],
    mover: u8,
    unplaced: u8,
    ending: Option<Ending>,
}

impl Oware {
    /// The red seeds in each pit.
    #[inline]
    pub fn red(&self) -> [u8; RING] {
        self.ring(|side| side.red)
    }

    /// The black seeds in each pit.
    #[inline]
    pub fn black(&self) -> [u8; RING] {
        self.ring(|side| side.black)
    }

    /// The special seeds in each pit.
    #[inline]
    pub fn special(&self) -> [u8; RING] {
        self.ring(|side| side.special)
    }

    /// The seeds of every kind in each pit.
    #[inline]
    pub fn pits(&self) -> [u8; RING] {
        self.ring(Side::all)
    }

    /// The seat to move. In a finished game, the one that would have been.
    #[inline]
    pub fn mover(&self) -> usize {
        usize::from(self.now.mover & 1)
    }

    /// The seeds on a seat's side.
    #[inline]
    pub fn side(&self, seat: usize) -> u8 {
        let Board { mine, theirs } = self.now.board;
        [mine, theirs][seat ^ self.mover()].all().total()
    }

    /// The seeds that a legal move would capture.
    #[inline]
    pub fn captures(&self, legal: Move) -> u8 {
        let mut board = self.now.board;
        match legal.colour {
            SPECIAL => 0,
            _ => board.sow(legal),
        }
    }

    /// The sowings since the last capture. A position cannot recur in fewer than 12.
    #[inline]
    pub fn quiet_moves(&self) -> usize {
        self.trail.len()
    }

    #[inline]
    fn ring(&self, kind: impl Fn(Side) -> Row) -> [u8; RING] {
        let (mine, theirs) = (kind(self.now.board.mine), kind(self.now.board.theirs));
        let first = self.now.mover == 0;
        Row::join([
            select_unpredictable(first, mine, theirs),
            select_unpredictable(first, theirs, mine),
        ])
    }

    #[inline]
    fn first_pit(&self) -> u8 {
        ROW as u8 * self.now.mover
    }

    fn start() -> Self {
        let view = View {
            red: [3; RING],
            black: [3; RING],
            unplaced: 2,
            ..View::zeroed()
        };
        Self::at(&view, 0)
    }

    fn at(view: &View, mover: usize) -> Self {
        let side = |seat: usize| Side {
            red: Row::split(view.red)[seat],
            black: Row::split(view.black)[seat],
            special: Row::split(view.special)[seat],
        };
        let (mine, theirs) = (side(mover), side(mover ^ 1));
        let now = Position {
            board: Board { mine, theirs },
            points: view.points,
            mover: mover as u8,
            unplaced: view.unplaced,
            ending: None,
        };
        let trail = Trail::new(now.board);
        Self { now, trail }
    }

    #[inline]
    fn can_move(&self) -> bool {
        let board = &self.now.board;
        board.mine.all().occupied() & !board.doubtful_pits() != 0 || self.has_legal_sowing()
    }

    #[cold]
    fn has_legal_sowing(&self) -> bool {
        self.write_moves(&mut [Move::zeroed(); Self::MAX_MOVES]) != 0
    }

    /// Ends the game, and each seat adds the seeds on its side.
    #[cold]
    fn share_out(&mut self, ending: Ending) {
        self.now.points = [0, 1].map(|seat| self.now.points[seat] + self.side(seat));
        self.now.board = Board::default();
        self.now.ending = Some(ending);
    }
}

impl Clone for Oware {
    #[inline]
    fn clone(&self) -> Self {
        let (now, trail) = (self.now, self.trail.clone());
        Self { now, trail }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.now = source.now;
        self.trail.clone_from(&source.trail);
    }
}

impl Game for Oware {
    const NAME: &'static str = "oware";
    const SUMMARY: &'static str = "Two-colour Oware: red, black and two special seeds";
    const OPTIONS: &'static [OptionSpec] = &[];
    const HAS_CHANCE: bool = false;
    const SHARES_HISTORY: bool = true;
    /// Two colours for each pit, and for each plain seed that shares a pit with a special one.
    const MAX_MOVES: usize = 2 * (ROW + SEEDS as usize - 2);
    const CODE_BITS: u32 = 11;

    type View = View;
    type Move = Move;

    fn new(options: &Options) -> Result<Self, OptionError> {
        options.allow_specs(Self::OPTIONS)?;
        Ok(Self::start())
    }

    fn options(&self) -> Options {
        Options::default()
    }

    fn opening_moves(&self) -> u32 {
        4
    }

    #[inline]
    fn phase(&self) -> Phase {
        match self.now.ending {
            None => Phase::Move(self.mover()),
            Some(_) => Phase::Over,
        }
    }

    #[inline]
    fn write_moves(&self, out: &mut [Move]) -> usize {
        if self.now.unplaced != 0 {
            for (slot, pit) in out[..ROW].iter_mut().zip(self.first_pit()..) {
                *slot = Move::new(pit, SPECIAL, 0);
            }
            return ROW;
        }
        let board = &self.now.board;
        let sowings = board.write_sowings(self.first_pit(), out);
        board.keep_legal(&mut out[..sowings])
    }

    #[inline]
    fn play(&mut self, legal: Move) {
        let (mover, mut board) = (self.mover(), self.now.board);
        self.now.mover ^= 1;
        if legal.colour == SPECIAL {
            board.mine.special = Row::single(usize::from(legal.pit) % ROW, 1);
            self.now.board = board.turned();
            self.now.unplaced -= 1;
            self.trail.restart(self.now.board);
            return;
        }
        self.trail.extend(board.fingerprint(), legal, legal.pit);
        let taken = board.sow(legal);
        self.now.board = board.turned();
        self.now.points[mover] += taken;
        if taken != 0 {
            self.trail.restart(self.now.board);
        }
        if self.now.points[mover] > SEEDS / 2 {
            self.now.ending = Some(Ending::Normal);
        } else if self.trail.holds(self.now.board) {
            self.share_out(Ending::Repetition);
        } else if !self.can_move() {
            self.share_out(Ending::NoMove);
        }
    }

    #[inline]
    fn view(&self) -> View {
        View {
            red: self.red(),
            black: self.black(),
            special: self.special(),
            points: self.now.points,
            mover: self.now.mover,
            unplaced: self.now.unplaced,
        }
    }

    /// If `history` does not lead to the view, no earlier position counts toward a repetition.
    fn from_view(view: &View, seat: usize, history: &[Move], _: &mut impl Random) -> Self {
        let is_legal = |game: &Self, played| game.check(played).is_ok();
        sowing::replay(Self::start(), history, view, is_legal)
            .unwrap_or_else(|| Self::at(view, seat))
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        Some(Outcome::by_points(self.now.points, self.now.ending?))
    }

    #[inline]
    fn points(&self, seat: usize) -> i32 {
        self.now.points[seat].into()
    }

    #[inline]
    fn encode(legal: Move) -> u32 {
        let (pit, black) = (u32::from(legal.pit) % ROW as u32, legal.colour == BLACK);
        pit | u32::from(black) << 3 | u32::from(legal.place) << 4
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        text::parse_move(self, text).map_err(|rule| MoveError::new(text, rule))
    }

    fn draw(&self, _: Option<usize>) -> String {
        draw::terminal(self, |pit| text::pit(self, pit))
    }

    fn picture(&self) -> Picture {
        draw::picture(self, |pit| {
            [
                (Paint::Red, self.red()[pit]),
                (Paint::Dark, self.black()[pit]),
                (Paint::Gold, self.special()[pit]),
            ]
        })
    }
}
