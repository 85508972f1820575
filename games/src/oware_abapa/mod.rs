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

use crate::sowing::{self, Fingerprint, RING, ROW, Row, Sowable, Spread, Trail, draw};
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
    fn sow(mut self, pit: usize) -> (Self, Row) {
        let spread = Spread::of(pit, self.mine.take(pit));
        let mine = self.mine + spread.mine;
        let theirs = self.theirs + spread.theirs;
        let mut taken = Row::EMPTY;
        if spread.hits(theirs) {
            let chain = theirs.only(theirs.chain(spread.reach));
            // A move that would take the whole row takes nothing.
            taken = if chain == theirs { taken } else { chain };
        }
        let turned = Self {
            mine: theirs - taken,
            theirs: mine,
        };
        (turned, taken)
    }

    /// Bit `n` is set if the mover may sow its pit `n`.
    #[inline]
    fn sowable(self) -> u8 {
        match self.theirs.is_empty() {
            true => self.mine.at_least(Row::seeds_to_reach(0)),
            false => self.mine.occupied(),
        }
    }
}

impl Sowable for Board {
    type Move = Move;

    fn after(self, sowing: Move) -> Self {
        self.sow(usize::from(sowing.pit) % ROW).0
    }

    #[inline]
    fn fingerprint(self) -> Fingerprint {
        Row::fingerprint([self.mine, self.theirs])
    }
}

/// A game of classic Oware.
#[derive(Debug, PartialEq, Eq)]
#[repr(C)] // What every move touches comes first.
pub struct OwareAbapa {
    now: Position,
    trail: Trail<Board>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Position {
    board: Board,
    points: [u8; 2],
    mover: u8,
    sowable: u8,
    ending: Option<Ending>,
}

impl OwareAbapa {
    /// The seeds in each pit. When the game ends, each seat empties its side.
    #[inline]
    pub fn pits(&self) -> [u8; RING] {
        Row::join(self.rows())
    }

    /// The seat to move. In a finished game, the one that would have been.
    #[inline]
    pub fn mover(&self) -> usize {
        usize::from(self.now.mover & 1)
    }

    /// The seeds on a seat's side.
    #[inline]
    pub fn side(&self, seat: usize) -> u8 {
        self.rows()[seat].total()
    }

    /// The seeds that a legal move would capture.
    #[inline]
    pub fn captures(&self, legal: Move) -> u8 {
        self.now.board.sow(self.place_in_row(legal)).1.total()
    }

    /// The moves since the last capture. A position cannot recur in fewer than 12.
    #[inline]
    pub fn quiet_moves(&self) -> usize {
        self.trail.len()
    }

    /// Each seat's row.
    #[inline]
    fn rows(&self) -> [Row; 2] {
        let Board { mine, theirs } = self.now.board;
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
            points,
            mover: mover as u8,
            sowable: board.sowable(),
            ending: None,
        };
        let trail = Trail::new(board);
        Self { now, trail }
    }

    /// Ends the game, and each seat adds the seeds on its side.
    #[cold]
    fn finish(&mut self, ending: Ending) {
        self.now.points = [0, 1].map(|seat| self.now.points[seat] + self.side(seat));
        self.now.board = Board::default();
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

    #[inline(always)]
    fn play(&mut self, legal: Move) {
        let (before, mover) = (self.now.board, self.mover());
        let (board, taken) = before.sow(self.place_in_row(legal));
        self.now.board = board;
        self.now.mover ^= 1;
        self.now.sowable = board.sowable();
        if taken.is_empty() {
            self.trail.extend(before.fingerprint(), legal, legal.pit);
            if self.trail.holds(board) {
                return self.finish(Ending::Repetition);
            }
        } else {
            self.trail.restart(board);
            self.now.points[mover] += taken.total();
            // 24-24 needs no test: it would take a capture of the opponent's whole row.
            if self.now.points[mover] > SEEDS / 2 {
                return self.finish(Ending::Normal);
            }
        }
        if self.now.sowable == 0 {
            self.finish(Ending::NoMove);
        }
    }

    #[inline]
    fn view(&self) -> View {
        let now = &self.now;
        let rest = [now.points[0], now.points[1], now.mover, now.sowable];
        bytemuck::cast(Row::join_before(self.rows(), rest))
    }

    /// If `history` does not lead to the view, no earlier position counts toward a repetition.
    fn from_view(view: &View, seat: usize, history: &[Move], _: &mut impl Random) -> Self {
        sowing::replay(Self::start(), history, view, Self::is_legal)
            .unwrap_or_else(|| Self::at(view.pits, view.points, seat))
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        let ending = self.now.ending?;
        Some(Outcome::by_points(self.now.points, ending))
    }

    #[inline]
    fn points(&self, seat: usize) -> i32 {
        self.now.points[seat].into()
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
