//! Kalah.
//!
//! Each seat's pits count in the order of sowing, from 0 in code and from 1 in text.
//!
//! ```
//! use games::{Game, Options, Phase, kalah::Kalah};
//!
//! let mut game = Kalah::new(&Options::default())?;
//! game.play(game.parse_move("3")?);
//! assert_eq!((game.points(0), game.phase()), (1, Phase::Move(0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod draw;
mod side;
mod text;

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::{
    Ending, Game, MoveError, OptionError, OptionSpec, Options, Outcome, Phase, Picture,
    PositionError, Random,
};
use side::Side;

/// The most pits that a seat may have.
pub const MAX_PITS: usize = 10;
/// The most seeds that a pit may start with. All the seeds of a game then fit in a byte.
const MAX_SEEDS: u8 = 12;

/// What the seat to move sees, which is everything.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct View {
    /// The seeds in each seat's pits, in the order of sowing. Pits beyond `pit_count` are 0.
    pub pits: [[u8; MAX_PITS]; 2],
    /// The seeds in each seat's store.
    pub stores: [u8; 2],
    /// The seat to move, 0 or 1.
    pub mover: u8,
    /// The pits that each seat has. Pit `n` faces the other seat's pit `pit_count - 1 - n`.
    pub pit_count: u8,
}

/// A sowing, written as its pit's number from 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct Move {
    /// One of the mover's pits, from 0 for the furthest from its store.
    pub pit: u8,
}

/// A game of Kalah.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kalah {
    /// When the game ends, both are emptied into the stores.
    sides: [Side; 2],
    stores: [u8; 2],
    mover: u8,
    pit_count: u8,
    seeds: u8,
}

impl Kalah {
    /// The pits that each seat has.
    #[inline]
    pub fn pit_count(&self) -> usize {
        self.pit_count.into()
    }

    /// The seeds that each pit starts with.
    #[inline]
    pub fn seeds(&self) -> u8 {
        self.seeds
    }

    /// The seat to move. In a finished game, the one that would have been.
    #[inline]
    pub fn mover(&self) -> usize {
        usize::from(self.mover & 1)
    }

    /// The seeds in each of a seat's pits, in the order of sowing.
    #[inline]
    pub fn pits(&self, seat: usize) -> [u8; MAX_PITS] {
        self.sides[seat].pits()
    }

    /// The seeds in all of a seat's pits.
    #[inline]
    pub fn side(&self, seat: usize) -> u8 {
        self.sides[seat].total()
    }

    /// Whether a legal move would end in the mover's store, and so earn another.
    #[inline]
    pub fn earns_another_move(&self, legal: Move) -> bool {
        let seeds = self.sides[self.mover()].get(legal.pit);
        (legal.pit + seeds) % self.lap() == self.pit_count
    }

    /// The places that a sowing passes in one lap: the mover's pits, its store, the other's pits.
    #[inline]
    fn lap(&self) -> u8 {
        2 * self.pit_count + 1
    }

    /// Sows a pit, and returns the place of the last seed, counted from the mover's first pit.
    #[inline]
    fn sow(&self, pit: u8, mine: &mut Side, theirs: &mut Side, store: &mut u8) -> u8 {
        let (pits, lap) = (self.pit_count, self.lap());
        let mut seeds = mine.take(pit);
        while seeds >= lap {
            mine.sow(0, pits);
            theirs.sow(0, pits);
            *store += 1;
            seeds -= lap;
        }
        let end = pit + 1 + seeds;
        mine.sow(pit + 1, end.min(pits));
        *store += u8::from(end > pits);
        theirs.sow(0, end.saturating_sub(pits + 1).min(pits));
        mine.sow(0, end.saturating_sub(lap));
        end - 1 - lap * u8::from(end > lap)
    }

    /// Ends the game if a side is empty. Each seat keeps what is on its side.
    #[inline]
    fn finish_if_due(&mut self) {
        if self.sides.contains(&Side::EMPTY) {
            self.stores = [0, 1].map(|seat| self.stores[seat] + self.side(seat));
            self.sides = [Side::EMPTY; 2];
        }
    }
}

impl Game for Kalah {
    const NAME: &'static str = "kalah";
    const SUMMARY: &'static str = "Kalah: sow seeds into your store, with captures and extra moves";
    const OPTIONS: &'static [OptionSpec] = &[
        OptionSpec::new("pits", "6", "The pits on each side, from 2 to 10"),
        OptionSpec::new("seeds", "4", "The seeds in each pit, from 1 to 12"),
    ];
    const HAS_CHANCE: bool = false;
    const MAX_MOVES: usize = MAX_PITS;
    const CODE_BITS: u32 = 4;

    type View = View;
    type Move = Move;

    fn new(options: &Options) -> Result<Self, OptionError> {
        options.allow_specs(Self::OPTIONS)?;
        let pit_count = options.number("pits", 2..=MAX_PITS as u8)?.unwrap_or(6);
        let seeds = options.number("seeds", 1..=MAX_SEEDS)?.unwrap_or(4);
        Ok(Self {
            sides: [Side::new(&[seeds; MAX_PITS][..pit_count.into()]); 2],
            stores: [0; 2],
            mover: 0,
            pit_count,
            seeds,
        })
    }

    fn options(&self) -> Options {
        let options = Options::default().with("pits", self.pit_count);
        options.with("seeds", self.seeds)
    }

    /// Fewer on a small board, where six moves could end the game.
    #[inline]
    fn may_end_soon(&self) -> bool {
        // A turn empties at most one pit on each side.
        let filled = |seat| self.pits(seat).iter().filter(|&&seeds| seeds > 0).count();
        filled(0).min(filled(1)) <= 2
    }

    fn opening_moves(&self) -> u32 {
        u32::from(self.pit_count * self.seeds / 4).clamp(1, 6)
    }

    #[inline]
    fn phase(&self) -> Phase {
        if self.sides[0] == Side::EMPTY {
            Phase::Over
        } else {
            Phase::Move(self.mover())
        }
    }

    #[inline]
    fn write_moves(&self, out: &mut [Move]) -> usize {
        let mut count = 0;
        for (pit, seeds) in (0..self.pit_count).zip(self.pits(self.mover())) {
            out[count] = Move { pit };
            count += usize::from(seeds > 0);
        }
        count
    }

    #[inline]
    fn play(&mut self, legal: Move) {
        let (mover, pits) = (self.mover(), self.pit_count);
        let (mut mine, mut theirs) = (self.sides[mover], self.sides[1 - mover]);
        let mut store = self.stores[mover];
        let last = self.sow(legal.pit, &mut mine, &mut theirs, &mut store);
        // One test in place of three, as each alone is hard for the processor to predict.
        let landed = last.min(pits - 1);
        let facing = pits - 1 - landed;
        if (last < pits) & (mine.get(landed) == 1) & (theirs.get(facing) > 0) {
            store += mine.take(landed) + theirs.take(facing);
        }
        (self.sides[mover], self.sides[1 - mover]) = (mine, theirs);
        self.stores[mover] = store;
        self.mover ^= u8::from(last != pits);
        self.finish_if_due();
    }

    #[inline]
    fn view(&self) -> View {
        View {
            pits: self.sides.map(Side::pits),
            stores: self.stores,
            mover: self.mover,
            pit_count: self.pit_count,
        }
    }

    fn from_view(view: &View, seat: usize, _: &[Move], _: &mut impl Random) -> Self {
        let sides = view.pits.map(|pits| Side::new(&pits));
        let total = sides[0].total() + sides[1].total() + view.stores[0] + view.stores[1];
        Self {
            sides,
            stores: view.stores,
            mover: seat as u8,
            pit_count: view.pit_count,
            seeds: total / (2 * view.pit_count),
        }
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        (self.phase() == Phase::Over).then(|| Outcome::by_points(self.stores, Ending::Normal))
    }

    #[inline]
    fn points(&self, seat: usize) -> i32 {
        self.stores[seat].into()
    }

    #[inline]
    fn encode(legal: Move) -> u32 {
        legal.pit.into()
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        text::parse_move(self, text).map_err(|rule| MoveError::new(text, rule))
    }

    fn position(&self) -> Option<String> {
        Some(text::position(self))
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
