//! Classic Oware, as OpenSpiel plays it.
//!
//! Pits count from 0 in code and from 1 in text. Seat 1 owns the first six.
//!
//! ```
//! use games::{Game, Options, oware_abapa::OwareAbapa};
//!
//! let mut game = OwareAbapa::new(&Options::default())?;
//! game.play(game.parse_move("4")?);
//! assert_eq!(game.pits(), [4, 4, 4, 0, 5, 5, 5, 5, 4, 4, 4, 4]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod text;

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::sowing::{self, RING, ROW, Row, Spread, Trail, draw};
use crate::{
    Ending, Game, MoveError, OptionError, OptionSpec, Options, Outcome, Paint, Phase, Picture,
    Random,
};

/// The seeds in a game.
pub const SEEDS: u8 = 48;

/// What the seat to move sees, which is everything.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct View {
    /// The seeds in each pit, in the order of sowing. Seat 0 owns pits 0 to 5.
    pub pits: [u8; 12],
    /// The seeds that each seat has taken.
    pub points: [u8; 2],
    /// The seat to move, 0 or 1.
    pub mover: u8,
    /// Bit `n` is set if pit `6 * mover + n` may be sown.
    pub sowable: u8,
}

/// A sowing, written as its pit's number: `1` to `12`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct Move {
    /// The pit's index in the view. Its text counts from 1.
    pub pit: u8,
}

/// The two sides, as the mover sees them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Board {
    mine: Row,
    theirs: Row,
}

impl Board {
    /// The board for the opponent after one of the mover's pits is sown, and the seeds taken.
    #[inline]
    fn sow(self, pit: usize) -> (Self, u8) {
        let seeds = self.mine.get(pit);
        let spread = Spread::of(pit, seeds);
        let mine = self.mine - Row::single(pit, seeds) + spread.mine;
        let theirs = self.theirs + spread.theirs;
        let chain = theirs.only(theirs.chain(spread.reach));
        // A move that would take the whole row takes nothing.
        let taken = select_unpredictable(chain == theirs, Row::EMPTY, chain);
        let turned = Self {
            mine: theirs - taken,
            theirs: mine,
        };
        (turned, taken.total())
    }

    /// Bit `n` is set if the mover may sow its pit `n`.
    #[inline]
    fn sowable(self) -> u8 {
        const ANY: Row = Row::new([1; ROW]);
        const FEEDING: Row = Row::new([6, 5, 4, 3, 2, 1]);
        let least = select_unpredictable(self.theirs.is_empty(), FEEDING, ANY);
        self.mine.at_least(least)
    }
}

/// A game of classic Oware.
#[derive(Debug, PartialEq, Eq)]
pub struct OwareAbapa {
    now: Position,
    trail: Trail<Board>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Position {
    board: Board,
    /// The mover's, then the opponent's.
    points: [u8; 2],
    mover: u8,
    sowable: u8,
    ending: Option<Ending>,
}

impl OwareAbapa {
    /// The seeds in each pit. When the game ends, each seat empties its side.
    #[inline]
    pub fn pits(&self) -> [u8; RING] {
        Row::join(self.by_seat([self.now.board.mine, self.now.board.theirs]))
    }

    /// The seat to move. In a finished game, the one that would have been.
    #[inline]
    pub fn mover(&self) -> usize {
        usize::from(self.now.mover & 1)
    }

    /// The seeds on a seat's side.
    #[inline]
    pub fn side(&self, seat: usize) -> u8 {
        self.by_seat([self.now.board.mine, self.now.board.theirs])[seat].total()
    }

    /// The seeds that a legal move would capture.
    #[inline]
    pub fn captures(&self, legal: Move) -> u8 {
        self.now.board.sow(self.place_in_row(legal)).1
    }

    /// The moves since the last capture. A position cannot recur in fewer than 12.
    #[inline]
    pub fn quiet_moves(&self) -> usize {
        self.trail.len()
    }

    /// Reorders the mover's and the opponent's by seat.
    #[inline]
    fn by_seat<T: Copy>(&self, [mine, theirs]: [T; 2]) -> [T; 2] {
        let first = self.now.mover == 0;
        [
            select_unpredictable(first, mine, theirs),
            select_unpredictable(first, theirs, mine),
        ]
    }

    #[inline]
    fn place_in_row(&self, sown: Move) -> usize {
        usize::from(sown.pit).wrapping_sub(ROW * self.mover())
    }

    #[inline]
    fn is_legal(&self, wanted: Move) -> bool {
        let place = self.place_in_row(wanted);
        place < ROW && self.now.sowable >> place & 1 != 0
    }

    fn start() -> Self {
        Self::at([4; RING], [0; 2], 0)
    }

    fn at(pits: [u8; RING], points: [u8; 2], mover: usize) -> Self {
        let rows = Row::split(pits);
        let board = Board {
            mine: rows[mover],
            theirs: rows[mover ^ 1],
        };
        let now = Position {
            board,
            points: [points[mover], points[mover ^ 1]],
            mover: mover as u8,
            sowable: board.sowable(),
            ending: None,
        };
        let trail = Trail::default();
        Self { now, trail }
    }

    /// Ends the game, and each seat adds the seeds on its side.
    #[cold]
    fn finish(&mut self, ending: Ending) {
        let board = std::mem::take(&mut self.now.board);
        self.now.points[0] += board.mine.total();
        self.now.points[1] += board.theirs.total();
        self.now.sowable = 0;
        self.now.ending = Some(ending);
    }
}

impl Clone for OwareAbapa {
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

/// For each value of `sowable`, its pits' places in the row, a byte each, and in the last byte
/// their number.
static SOWABLE_PITS: [u64; 1 << ROW] = {
    let mut table = [0; 1 << ROW];
    let mut sowable = 1;
    while sowable < table.len() {
        let last = sowable.ilog2() as u64;
        let others = table[sowable ^ 1 << last];
        table[sowable] = others + (last << (8 * (others >> 56))) + (1 << 56);
        sowable += 1;
    }
    table
};

impl Game for OwareAbapa {
    const NAME: &'static str = "oware-abapa";
    const SUMMARY: &'static str = "Classic Oware: sow 48 seeds, and capture twos and threes";
    const OPTIONS: &'static [OptionSpec] = &[];
    const HAS_CHANCE: bool = false;
    const SHARES_HISTORY: bool = true;
    const MAX_MOVES: usize = ROW;
    const CODE_BITS: u32 = 3;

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
        6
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
        const SECOND_ROW: u64 = 0x0606_0606_0606;
        let places = SOWABLE_PITS[usize::from(self.now.sowable) % SOWABLE_PITS.len()];
        let pits = (places + SECOND_ROW * self.mover() as u64).to_le_bytes();
        out[..ROW].copy_from_slice(bytemuck::cast_slice(&pits[..ROW]));
        pits[7].into()
    }

    #[inline]
    fn play(&mut self, legal: Move) {
        let before = self.now;
        let (board, taken) = before.board.sow(self.place_in_row(legal));
        let (scored, other) = (before.points[0] + taken, before.points[1]);
        let sowable = board.sowable();
        self.now = Position {
            board,
            points: [other, scored],
            mover: before.mover ^ 1,
            sowable,
            ending: None,
        };
        self.trail.extend(before.board, legal.pit, taken != 0);
        // 24-24 needs no test: it would take a capture of the opponent's whole row.
        if scored > SEEDS / 2 {
            self.finish(Ending::Normal);
        } else if self.trail.holds(board) {
            self.finish(Ending::Repetition);
        } else if sowable == 0 {
            self.finish(Ending::NoMove);
        }
    }

    #[inline]
    fn view(&self) -> View {
        View {
            pits: self.pits(),
            points: self.by_seat(self.now.points),
            mover: self.now.mover,
            sowable: self.now.sowable,
        }
    }

    /// If `history` does not lead to the view, no earlier position counts toward a repetition.
    fn from_view(view: &View, seat: usize, history: &[Move], _: &mut impl Random) -> Self {
        sowing::replay(Self::start(), history, view, Self::is_legal)
            .unwrap_or_else(|| Self::at(view.pits, view.points, seat))
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        let ending = self.now.ending?;
        Some(sowing::outcome(self.by_seat(self.now.points), ending))
    }

    #[inline]
    fn points(&self, seat: usize) -> i32 {
        self.now.points[seat ^ self.mover()].into()
    }

    #[inline]
    fn encode(legal: Move) -> u32 {
        u32::from(legal.pit) % ROW as u32
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        text::parse_move(self, text).map_err(|rule| MoveError::new(text, rule))
    }

    fn draw(&self, _: Option<usize>) -> String {
        draw::terminal(self, |pit| format!("{:2}", self.pits()[pit]))
    }

    fn picture(&self) -> Picture {
        draw::picture(self, |pit| [(Paint::Dark, self.pits()[pit])])
    }
}
