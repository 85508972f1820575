//! Backgammon: single games, without the doubling cube.
//!
//! Each side numbers the places from its own end: its checkers go from the [`BAR`], over the points
//! 24 to 1, to [`OFF`]. One side's point `p` is the other's `25 - p`. A [`Move`] is a whole turn.
//! A [`Chance`] is the roll with its larger die first, read as a decimal number: 65 is a 6 and a 5.
//!
//! ```
//! use games::{Chance, Game, Options, backgammon::Backgammon};
//!
//! let mut game = Backgammon::new(&Options::default())?;
//! game.resolve(Chance(31));
//! assert_eq!(game.moves().len(), 16);
//! game.play(game.parse_move("8/5 6/5")?);
//! assert_eq!(game.checkers(0)[5], 2);
//! assert_eq!(game.pips(0), 163);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod draw;
mod generate;
mod moves;
mod route;
mod side;
mod text;

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::{
    Chance, Ending, Game, MoveError, OptionError, OptionSpec, Options, Outcome, Phase, Picture,
    PositionError, Random,
};
pub use moves::{Move, Step};
use side::Side;

/// The place of a checker that is borne off.
pub const OFF: u8 = 0;
/// The place of a checker that was hit.
pub const BAR: u8 = 25;
/// How many checkers each side has.
pub const CHECKERS: u8 = 15;

/// The highest point of a side's home.
const HOME: u8 = 6;

/// What the seat to move sees, which is everything, as if it were player 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct View {
    /// The mover's checkers count up and the opponent's down. 1 to 24 are the points, and the mover
    /// heads for 1. 25 is the mover's bar and 26 the opponent's; 27 and 28 are their checkers borne off.
    pub board: [i8; 29],
    /// The roll, the larger die first.
    pub dice: [u8; 2],
    /// 1 if the larger die must be played when only one can be, and otherwise 0.
    pub larger_die: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// Before the first roll, which is never a double.
    Opening,
    Roll,
    Move,
    Over,
}

/// A game of backgammon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backgammon {
    sides: [Side; 2],
    /// The larger first; zeros outside [`Stage::Move`].
    dice: [u8; 2],
    mover: u8,
    stage: Stage,
    larger_die: bool,
}

impl Backgammon {
    /// How many checkers a seat has on each of its places, from [`OFF`] to [`BAR`].
    #[inline]
    pub fn checkers(&self, seat: usize) -> &[u8; 26] {
        self.sides[seat].counts()
    }

    /// The places where a seat has a checker in play: bit `n` is its place `n`.
    #[inline]
    pub fn occupied(&self, seat: usize) -> u32 {
        self.sides[seat].occupied()
    }

    /// The places where a seat has two or more checkers in play: bit `n` is its place `n`.
    #[inline]
    pub fn stacked(&self, seat: usize) -> u32 {
        self.sides[seat].stacked()
    }

    /// The pips that a seat needs to bear off all its checkers: 167 at the start.
    #[inline]
    pub fn pips(&self, seat: usize) -> u32 {
        let places = (0..).zip(self.checkers(seat));
        places.map(|(place, &count)| place * u32::from(count)).sum()
    }

    /// Whether the sides have passed each other, so that no checker can be hit any more.
    #[inline]
    pub fn is_race(&self) -> bool {
        self.sides[0].rearmost() + self.sides[1].rearmost() < BAR
    }

    /// The seat that rolls or moves next. In a finished game, the loser.
    #[inline]
    pub fn mover(&self) -> usize {
        usize::from(self.mover & 1)
    }

    /// The roll that the mover has to play, once it is made, the larger die first.
    #[inline]
    pub fn dice(&self) -> Option<[u8; 2]> {
        (self.stage == Stage::Move).then_some(self.dice)
    }

    /// The mover's side and the opponent's.
    #[inline]
    fn facing(&self) -> (&Side, &Side) {
        (&self.sides[self.mover()], &self.sides[self.mover() ^ 1])
    }

    #[inline]
    fn take_step(&mut self, step: Step) {
        let mover = self.mover();
        self.sides[mover].shift(step.from, step.to);
        if step.hits {
            self.sides[mover ^ 1].shift(BAR - step.to, BAR);
        }
    }
}

#[inline]
fn chance_of(a: u8, b: u8) -> Chance {
    Chance(u16::from(10 * a.max(b) + a.min(b)))
}

impl Game for Backgammon {
    const NAME: &'static str = "backgammon";
    const SUMMARY: &'static str = "Backgammon: single games with gammons, and no doubling cube";
    const OPTIONS: &'static [OptionSpec] = &[OptionSpec::new(
        "larger-die",
        "true",
        "whether the larger die must be played when only one can be, true or false",
    )];
    const HAS_CHANCE: bool = true;
    /// The ways to share a double's 4 steps among 15 checkers.
    const MAX_MOVES: usize = 3060;
    const CODE_BITS: u32 = 15;

    type View = View;
    type Move = Move;

    fn new(options: &Options) -> Result<Self, OptionError> {
        options.allow_specs(Self::OPTIONS)?;
        Ok(Self {
            sides: [Side::start(); 2],
            dice: [0; 2],
            mover: 0,
            stage: Stage::Opening,
            larger_die: options.flag("larger-die")?.unwrap_or(true),
        })
    }

    fn options(&self) -> Options {
        Options::default().with("larger-die", self.larger_die)
    }

    #[inline]
    fn phase(&self) -> Phase {
        match self.stage {
            Stage::Opening | Stage::Roll => Phase::Chance(self.mover()),
            Stage::Move => Phase::Move(self.mover()),
            Stage::Over => Phase::Over,
        }
    }

    #[inline]
    fn for_each_chance(&self, mut visit: impl FnMut(Chance, f64)) {
        let opening = self.stage == Stage::Opening;
        let throws = if opening { 30.0 } else { 36.0 };
        for larger in 1..=6 {
            for smaller in 1..larger {
                visit(chance_of(larger, smaller), 2.0 / throws);
            }
            if !opening {
                visit(chance_of(larger, larger), 1.0 / throws);
            }
        }
    }

    #[inline]
    fn sample_chance(&self, dice: &mut impl Random) -> Chance {
        // A byte holds the 36 throws seven times over; its last four values are thrown again.
        loop {
            let byte = dice.bits(8) as u8;
            let (a, b) = (byte % 6 + 1, byte / 6 % 6 + 1);
            if byte < 7 * 36 && (self.stage != Stage::Opening || a != b) {
                return chance_of(a, b);
            }
        }
    }

    #[inline]
    fn resolve(&mut self, Chance(roll): Chance) {
        self.dice = [(roll / 10) as u8, (roll % 10) as u8];
        self.stage = Stage::Move;
    }

    #[inline]
    fn write_moves(&self, out: &mut [Move]) -> usize {
        generate::write_moves(self, out)
    }

    #[inline]
    fn play(&mut self, legal: Move) {
        legal.steps().for_each(|step| self.take_step(step));
        let has_won = self.facing().0.occupied() == 0;
        self.pass();
        if has_won {
            self.stage = Stage::Over;
        }
    }

    #[inline]
    fn pass(&mut self) {
        self.mover ^= 1;
        self.dice = [0; 2];
        self.stage = Stage::Roll;
    }

    #[inline]
    fn view(&self) -> View {
        let (mine, theirs) = self.facing();
        View {
            board: board::join(mine, theirs),
            dice: self.dice,
            larger_die: self.larger_die.into(),
        }
    }

    fn from_view(view: &View, seat: usize, _: &[Move], _: &mut impl Random) -> Self {
        let mut sides = board::split(&view.board);
        sides.rotate_left(seat);
        Self {
            sides,
            dice: view.dice,
            mover: seat as u8,
            stage: Stage::Move,
            larger_die: view.larger_die != 0,
        }
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        (self.stage == Stage::Over).then(|| Outcome::win(self.mover() ^ 1, Ending::Normal))
    }

    /// 1 for a win, 2 for a gammon and 3 for a backgammon; otherwise 0.
    #[inline]
    fn points(&self, seat: usize) -> i32 {
        let loser = self.facing().0;
        if self.stage != Stage::Over || seat == self.mover() {
            0
        } else if loser.count(OFF) > 0 {
            1
        } else if loser.rearmost() < BAR - HOME {
            2
        } else {
            3
        }
    }

    #[inline]
    fn encode(legal: Move) -> u32 {
        legal.code()
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        text::parse_move(self, text).map_err(|rule| MoveError::new(text, rule))
    }

    fn position(&self) -> Option<String> {
        Some(text::position(self))
    }

    /// Player 1 takes seat 1, and player -1 seat 2.
    fn with_position(&self, text: &str) -> Result<Self, PositionError> {
        text::parse_position(self, text).map_err(|rule| PositionError::new(text, rule))
    }

    fn describe_chance(&self, Chance(roll): Chance, _: Option<usize>) -> String {
        format!("rolls {}-{}", roll / 10, roll % 10)
    }

    /// The points bear the viewer's numbers, or else the mover's, as moves do.
    fn draw(&self, viewer: Option<usize>) -> String {
        draw::terminal(self, viewer.unwrap_or(self.mover()))
    }

    fn picture(&self) -> Picture {
        draw::picture(self)
    }
}
