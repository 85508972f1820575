//! The Royal Game of Ur.
//!
//! ```text
//!  >3<  2   1   0          >13< 12      seat 1 only
//!   4   5   6  >7<  8   9   10  11      shared
//!  >3<  2   1   0          >13< 12      seat 2 only
//! ```
//!
//! A token's place is [`WAITING`], a tile from 0 to 13, or [`HOME`]. A [`Chance`] is the roll.
//!
//! ```
//! use games::{Game, Options, ur::Ur};
//!
//! let mut game = Ur::new(&Options::default())?.with_position("2,w/4,h/2")?;
//! game.play(game.parse_move("1:2-4")?);
//! assert_eq!(game.position().unwrap(), "w,h/4,w");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod draw;
mod side;
mod text;

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::{
    Chance, Ending, Game, MoveError, OptionError, OptionSpec, Options, Outcome, Phase, Picture,
    PositionError, Random,
};
use side::Side;

/// The place of a token that has not entered the board.
pub const WAITING: i8 = -1;
/// The place of a token that has left the board.
pub const HOME: i8 = 14;
/// The most tokens that a side may have.
pub const MAX_PIECES: usize = 7;
/// The chance of each roll, from 0 to 4.
pub const ROLL_CHANCES: [f64; 5] = [0.0625, 0.25, 0.375, 0.25, 0.0625];

/// The rosette in the shared row, where a token cannot be captured.
const SAFE_TILE: i8 = 7;

/// Whether landing here earns another roll.
#[inline]
pub const fn is_rosette(place: i8) -> bool {
    const ROSETTES: u32 = 1 << 3 | 1 << 7 | 1 << 13;
    ROSETTES >> (place & 31) & 1 != 0
}

/// Whether both sides' tokens pass over this tile.
#[inline]
pub const fn is_shared(place: i8) -> bool {
    matches!(place, 4..=11)
}

/// What the seat to move sees, which is everything.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct View {
    /// The places of the mover's tokens: -1 waiting, a tile, or 14 home. Those past `pieces` are home.
    pub mine: [i8; 7],
    /// The roll, from 0 to 4.
    pub roll: u8,
    /// The places of the opponent's tokens.
    pub theirs: [i8; 7],
    /// How many tokens each side has.
    pub pieces: u8,
}

/// One token moved by the whole roll, written `2:w-2` or `1:12-h`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct Move {
    /// The token's index in the view. Its text counts from 1.
    pub token: u8,
    /// The place that it leaves; -1 if it enters the board.
    pub from: i8,
    /// The place that it reaches; 14 if it goes home.
    pub to: i8,
    /// The roll, which is `to - from`.
    pub roll: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Roll,
    Move,
    Over,
}

/// A game of Ur.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ur {
    sides: [Side; 2],
    mover: u8,
    /// 0 outside [`Stage::Move`].
    roll: u8,
    stage: Stage,
}

impl Ur {
    /// How many tokens each side has.
    #[inline]
    pub fn pieces(&self) -> usize {
        self.sides[0].pieces().into()
    }

    /// The places of a seat's tokens. Those past [`pieces`](Self::pieces) are home.
    #[inline]
    pub fn tokens(&self, seat: usize) -> [i8; MAX_PIECES] {
        self.sides[seat].places()
    }

    /// The tiles that a seat holds: bit `n` is tile `n`.
    #[inline]
    pub fn tiles(&self, seat: usize) -> u16 {
        self.sides[seat].tiles()
    }

    /// The seat that rolls or moves next. In a finished game, the loser.
    #[inline]
    pub fn mover(&self) -> usize {
        usize::from(self.mover & 1)
    }

    /// The roll that the mover has to play, once it is made.
    #[inline]
    pub fn roll(&self) -> Option<u8> {
        (self.stage == Stage::Move).then_some(self.roll)
    }
}

impl Game for Ur {
    const NAME: &'static str = "ur";
    const SUMMARY: &'static str = "The Royal Game of Ur: a race with four two-sided dice";
    const OPTIONS: &'static [OptionSpec] =
        &[OptionSpec::new("pieces", "7", "tokens a side, 1 to 7")];
    const HAS_CHANCE: bool = true;
    const MAX_MOVES: usize = MAX_PIECES;
    const CODE_BITS: u32 = 3;

    type View = View;
    type Move = Move;

    fn new(options: &Options) -> Result<Self, OptionError> {
        options.allow_specs(Self::OPTIONS)?;
        let pieces = options.number("pieces", 1..=MAX_PIECES)?;
        let pieces = pieces.unwrap_or(MAX_PIECES);
        Ok(Self {
            sides: [Side::new(&[WAITING; MAX_PIECES][..pieces]); 2],
            mover: 0,
            roll: 0,
            stage: Stage::Roll,
        })
    }

    fn options(&self) -> Options {
        Options::default().with("pieces", self.pieces())
    }

    #[inline]
    fn phase(&self) -> Phase {
        match self.stage {
            Stage::Roll => Phase::Chance(self.mover()),
            Stage::Move => Phase::Move(self.mover()),
            Stage::Over => Phase::Over,
        }
    }

    #[inline]
    fn for_each_chance(&self, mut visit: impl FnMut(Chance, f64)) {
        for (roll, probability) in (0..).zip(ROLL_CHANCES) {
            visit(Chance(roll), probability);
        }
    }

    #[inline]
    fn sample_chance(&self, dice: &mut impl Random) -> Chance {
        // A portable build has no instruction that counts bits, so each nibble here holds a count.
        const SET_BITS: u64 = 0x4332_3221_3221_2110;
        Chance((SET_BITS >> (4 * dice.bits(4)) & 7) as u16)
    }

    #[inline]
    fn resolve(&mut self, chance: Chance) {
        self.roll = chance.0 as u8;
        self.stage = Stage::Move;
    }

    #[inline]
    fn write_moves(&self, out: &mut [Move]) -> usize {
        let mover = self.mover();
        self.sides[mover].write_moves(&self.sides[mover ^ 1], self.roll, out)
    }

    #[inline]
    fn write_distinct_moves(&self, out: &mut [Move]) -> usize {
        let (mut kept, mut entered) = (0, false);
        for index in 0..self.write_moves(out) {
            let enters = out[index].from == WAITING;
            out[kept] = out[index];
            kept += usize::from(!(enters && entered));
            entered |= enters;
        }
        kept
    }

    #[inline]
    fn play(&mut self, legal: Move) {
        let mover = self.mover();
        self.sides[mover].advance(legal);
        self.sides[mover ^ 1].lose_token_on(legal.to);
        self.mover ^= u8::from(!is_rosette(legal.to));
        self.roll = 0;
        self.stage = match self.sides[mover].is_all_home() {
            true => Stage::Over,
            false => Stage::Roll,
        };
    }

    #[inline]
    fn pass(&mut self) {
        self.mover ^= 1;
        self.roll = 0;
        self.stage = Stage::Roll;
    }

    #[inline]
    fn view(&self) -> View {
        let mover = self.mover();
        bytemuck::cast([
            self.sides[mover].places_and(self.roll),
            self.sides[mover ^ 1].places_and_pieces(),
        ])
    }

    fn from_view(view: &View, seat: usize, _: &[Move], _: &mut impl Random) -> Self {
        let mut sides = [view.mine, view.theirs].map(|side| Side::new(&side[..view.pieces.into()]));
        sides.rotate_left(seat);
        Self {
            sides,
            mover: seat as u8,
            roll: view.roll,
            stage: Stage::Move,
        }
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        (self.stage == Stage::Over).then(|| Outcome::win(self.mover() ^ 1, Ending::Normal))
    }

    #[inline]
    fn points(&self, seat: usize) -> i32 {
        let places = self.tokens(seat);
        let away = places.iter().filter(|&&place| place != HOME).count();
        (self.pieces() - away) as i32
    }

    #[inline]
    fn encode(legal: Move) -> u32 {
        legal.token.into()
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        text::parse_move(self, text).map_err(|rule| MoveError::new(text, rule))
    }

    fn position(&self) -> Option<String> {
        Some(text::position(self))
    }

    /// The text sets the number of pieces, and its mover takes seat 1.
    fn with_position(&self, text: &str) -> Result<Self, PositionError> {
        text::parse_position(text).map_err(|rule| PositionError::new(text, rule))
    }

    fn describe_chance(&self, chance: Chance, _: Option<usize>) -> String {
        format!("rolls {}", chance.0)
    }

    fn draw(&self, _: Option<usize>) -> String {
        draw::terminal(self)
    }

    fn picture(&self) -> Picture {
        draw::picture(self)
    }
}
