//! A game for the arena. It starts as Pig, for you to change into your own.
//!
//! The mover rolls a die, and adds it to a pot. It may then roll again, or bank the pot and end its
//! turn. A 1 empties the pot and ends the turn. The first seat to bank the goal wins.
//!
//! `.arena/games/src/game.rs` describes every item of `Game`, with the optional ones that Pig does
//! not need: passes, hidden cards, random openings and positions as text.

use std::fmt;

use abi_stable::StableAbi;
use bytemuck::{Pod, Zeroable};
use games::{
    Chance, Ending, Game, MoveError, OptionError, OptionSpec, Options, Outcome, Paint, Phase,
    Picture, Random,
};
use serde::Serialize;

const MAX_SEATS: usize = 4;

/// All that the seat to move may know. Bots get it as bytes or as JSON, so it holds only numbers
/// and arrays of them, with no padding between. Raise `VERSION` if you change it after bots exist.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize, StableAbi)]
pub struct View {
    /// What each seat has banked.
    pub banked: [u16; MAX_SEATS],
    /// What the mover has rolled in this turn.
    pub pot: u16,
    /// What a seat must bank to win.
    pub goal: u16,
    /// The number of seats.
    pub seats: u8,
    /// The seat to move, from 0.
    pub mover: u8,
}

/// A move, of at most 8 bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize, StableAbi)]
pub struct Move {
    /// 1 to roll again, or 0 to bank.
    pub rolls: u8,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.rolls == 1 { "roll" } else { "bank" })
    }
}

/// The whole state of a game. In a game with secrets, it holds more than the view.
#[derive(Clone, Debug)]
pub struct Pig {
    public: View,
    phase: Phase,
}

impl Pig {
    fn mover(&self) -> usize {
        self.public.mover.into()
    }

    fn end_turn(&mut self) {
        self.public.pot = 0;
        self.public.mover = (self.public.mover + 1) % self.public.seats;
        self.phase = Phase::Chance(self.mover());
    }

    fn status(&self, seat: usize) -> String {
        let pot = if seat == self.mover() {
            self.public.pot
        } else {
            0
        };
        format!(
            "seat {}: {} banked, {pot} in the pot",
            seat + 1,
            self.points(seat)
        )
    }
}

impl Game for Pig {
    const NAME: &'static str = "pig";
    const VERSION: u32 = 1;
    const SUMMARY: &'static str = "Roll a die as often as you dare, and bank before it shows 1";
    const OPTIONS: &'static [OptionSpec] = &[
        OptionSpec::new("players", "2", "The number of seats, from 2 to 4"),
        OptionSpec::new("goal", "50", "What a seat must bank, from 10 to 200"),
    ];
    const HAS_CHANCE: bool = true;
    const MAX_MOVES: usize = 2;
    const CODE_BITS: u32 = 1;

    type View = View;
    type Move = Move;

    fn new(options: &Options) -> Result<Self, OptionError> {
        options.allow_specs(Self::OPTIONS)?;
        let public = View {
            seats: options.number("players", 2..=MAX_SEATS as u8)?.unwrap_or(2),
            goal: options.number("goal", 10..=200)?.unwrap_or(50),
            ..View::zeroed()
        };
        Ok(Self {
            public,
            phase: Phase::Chance(0),
        })
    }

    fn options(&self) -> Options {
        let options = Options::default().with("players", self.public.seats);
        options.with("goal", self.public.goal)
    }

    fn seats(&self) -> usize {
        self.public.seats.into()
    }

    fn phase(&self) -> Phase {
        self.phase
    }

    fn for_each_chance(&self, mut visit: impl FnMut(Chance, f64)) {
        (1..=6).for_each(|face| visit(Chance(face), 1.0 / 6.0));
    }

    fn sample_chance(&self, dice: &mut impl Random) -> Chance {
        Chance(1 + dice.below(6) as u16)
    }

    fn resolve(&mut self, Chance(face): Chance) {
        if face == 1 {
            self.end_turn();
        } else {
            self.public.pot += face;
            self.phase = Phase::Move(self.mover());
        }
    }

    fn describe_chance(&self, Chance(face): Chance, _viewer: Option<usize>) -> String {
        format!("rolls {face}")
    }

    /// A seat that has enough must bank, so that even two bots that always roll finish.
    fn write_moves(&self, out: &mut [Move]) -> usize {
        out[..2].copy_from_slice(&[Move { rolls: 0 }, Move { rolls: 1 }]);
        let has_enough = self.public.banked[self.mover()] + self.public.pot >= self.public.goal;
        if has_enough { 1 } else { 2 }
    }

    fn play(&mut self, legal: Move) {
        let mover = self.mover();
        if legal.rolls == 1 {
            self.phase = Phase::Chance(mover);
            return;
        }
        self.public.banked[mover] += self.public.pot;
        self.end_turn();
        if self.outcome().is_some() {
            self.phase = Phase::Over;
        }
    }

    fn view(&self) -> View {
        self.public
    }

    /// Bots search on this. In a game with secrets, draw what the view hides from `_rng`.
    fn from_view(view: &View, seat: usize, _history: &[Move], _rng: &mut impl Random) -> Self {
        Self {
            public: *view,
            phase: Phase::Move(seat),
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        let View { banked, goal, .. } = self.public;
        let winner = banked.iter().position(|&banked| banked >= goal)?;
        Some(Outcome::win(winner, Ending::Normal))
    }

    fn points(&self, seat: usize) -> i32 {
        self.public.banked[seat].into()
    }

    /// What a run stores of a move: a number of `CODE_BITS` bits that no other legal move has.
    fn encode(legal: Move) -> u32 {
        legal.rolls.into()
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let is_named = |legal: &Move| legal.to_string().eq_ignore_ascii_case(text.trim());
        let named = self.moves().into_iter().find(is_named);
        named.ok_or_else(|| MoveError::new(text, "a seat may `bank`, or `roll` while it is short"))
    }

    fn draw(&self, _viewer: Option<usize>) -> String {
        (0..self.seats())
            .map(|seat| self.status(seat) + "\n")
            .collect()
    }

    fn picture(&self) -> Picture {
        let mut picture = Picture::new(600, 20 + 80 * i32::from(self.public.seats));
        for (seat, y) in (0..self.seats()).zip((30..).step_by(80)) {
            let banked = (560 * self.points(seat) / i32::from(self.public.goal)).min(560);
            picture.text((300, y), 22, Paint::Dark, &self.status(seat));
            picture.rect((20, y + 20), (560, 28), Paint::Cell);
            picture.rect((20, y + 20), (banked, 28), Paint::Red);
        }
        picture
    }
}

game_api::export!(Pig);
