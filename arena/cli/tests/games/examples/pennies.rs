//! Matching pennies: both seats show a side at once, three times. Seat 1 wins the matches.

use std::fmt;

use abi_stable::StableAbi;
use bytemuck::{Pod, Zeroable};
use games::{
    Ending, Game, MoveError, OptionError, OptionSpec, Options, Outcome, Phase, Picture, Random,
};
use serde::Serialize;

const ROUNDS: u8 = 3;

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize, StableAbi)]
struct View {
    rounds: u8,
    matches: u8,
}

#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize, StableAbi)]
struct Side(u8);

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["heads", "tails"][usize::from(self.0)])
    }
}

#[derive(Clone, Debug)]
struct Pennies {
    shown: View,
    /// The first seat's side, until the round is over.
    hidden: Option<Side>,
}

impl Game for Pennies {
    const NAME: &'static str = "pennies";
    const SUMMARY: &'static str = "A game for tests";
    const OPTIONS: &'static [OptionSpec] = &[];
    const HAS_CHANCE: bool = false;
    const SIMULTANEOUS: bool = true;
    const MAX_MOVES: usize = 2;
    const CODE_BITS: u32 = 1;

    type View = View;
    type Move = Side;

    fn new(options: &Options) -> Result<Self, OptionError> {
        options.allow_specs(Self::OPTIONS)?;
        Ok(Self {
            shown: View::zeroed(),
            hidden: None,
        })
    }

    fn options(&self) -> Options {
        Options::default()
    }

    fn phase(&self) -> Phase {
        match self.shown.rounds {
            ROUNDS => Phase::Over,
            _ => Phase::Move(self.hidden.is_some().into()),
        }
    }

    fn seats_at_once(&self) -> u32 {
        0b11
    }

    fn write_moves(&self, out: &mut [Side]) -> usize {
        out[..2].copy_from_slice(&[Side(0), Side(1)]);
        2
    }

    fn play(&mut self, side: Side) {
        match self.hidden.take() {
            None => self.hidden = Some(side),
            Some(first) => {
                self.shown.rounds += 1;
                self.shown.matches += u8::from(first == side);
            }
        }
    }

    fn view(&self) -> View {
        self.shown
    }

    fn from_view(view: &View, seat: usize, _: &[Side], rng: &mut impl Random) -> Self {
        let hidden = (seat == 1).then(|| Side(rng.below(2) as u8));
        Self {
            shown: *view,
            hidden,
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        let winner = usize::from(2 * self.shown.matches < ROUNDS);
        (self.phase() == Phase::Over).then(|| Outcome::win(winner, Ending::Normal))
    }

    fn points(&self, seat: usize) -> i32 {
        [self.shown.matches, self.shown.rounds - self.shown.matches][seat].into()
    }

    fn encode(Side(side): Side) -> u32 {
        side.into()
    }

    fn parse_move(&self, text: &str) -> Result<Side, MoveError> {
        let is_named = |side: &Side| side.to_string().eq_ignore_ascii_case(text.trim());
        let named = self.moves().into_iter().find(is_named);
        named.ok_or_else(|| MoveError::new(text, "no such side"))
    }

    fn draw(&self, _: Option<usize>) -> String {
        format!(
            "{} matches in {} rounds\n",
            self.shown.matches, self.shown.rounds
        )
    }

    fn picture(&self) -> Picture {
        Picture::new(100, 100)
    }
}

game_api::export!(Pennies);
