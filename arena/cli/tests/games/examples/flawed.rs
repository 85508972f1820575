//! A game with a secret, and the flaw that its option names.
//!
//! Each seat draws a hidden card, and then they call four numbers. The parity of the sum wins.

use std::fmt;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use abi_stable::StableAbi;
use bytemuck::{Pod, Zeroable};
use games::{
    Chance, Ending, Game, MoveError, OptionError, OptionSpec, Options, Outcome, Phase, Picture,
    Random,
};
use serde::Serialize;

const CARDS: u16 = 50;
const FLAWS: [&str; 8] = [
    "none", "panic", "search", "endless", "clock", "text", "code", "leak",
];

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize, StableAbi)]
struct View {
    /// From 1, and 0 for one that is not known.
    cards: [u16; 2],
    called: u16,
    calls: u16,
    flaw: u16,
}

#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize, StableAbi)]
struct Call(u16);

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "c{}", self.0)
    }
}

#[derive(Clone, Debug)]
struct Flawed(View);

impl Flawed {
    fn has(&self, flaw: &str) -> bool {
        FLAWS[usize::from(self.0.flaw)] == flaw
    }

    fn cards_seen_by(&self, viewer: Option<usize>) -> [u16; 2] {
        [0, 1].map(|seat| self.0.cards[seat] * u16::from(viewer.is_none_or(|it| it == seat)))
    }
}

impl Game for Flawed {
    const NAME: &'static str = "flawed";
    const SUMMARY: &'static str = "A game for tests";
    const OPTIONS: &'static [OptionSpec] = &[OptionSpec::new("flaw", "none", "What is wrong")];
    const HAS_CHANCE: bool = true;
    const MAX_MOVES: usize = 3;
    const CODE_BITS: u32 = 2;

    type View = View;
    type Move = Call;

    fn new(options: &Options) -> Result<Self, OptionError> {
        options.allow_specs(Self::OPTIONS)?;
        let name = options.get("flaw").unwrap_or("none");
        let flaw = FLAWS.iter().position(|&flaw| flaw == name);
        let flaw = flaw.ok_or_else(|| OptionError::invalid("flaw", name, "no such flaw"))? as u16;
        Ok(Self(View {
            flaw,
            ..View::zeroed()
        }))
    }

    fn options(&self) -> Options {
        Options::default().with("flaw", FLAWS[usize::from(self.0.flaw)])
    }

    fn phase(&self) -> Phase {
        match self.0.cards.iter().position(|&card| card == 0) {
            Some(seat) => Phase::Chance(seat),
            None if self.0.calls < 4 => Phase::Move(usize::from(self.0.calls % 2)),
            None => Phase::Over,
        }
    }

    fn for_each_chance(&self, mut visit: impl FnMut(Chance, f64)) {
        (1..=CARDS).for_each(|card| visit(Chance(card), 1.0 / f64::from(CARDS)));
    }

    fn sample_chance(&self, dice: &mut impl Random) -> Chance {
        static CLOCK: AtomicU16 = AtomicU16::new(0);
        if self.has("clock") {
            return Chance(1 + CLOCK.fetch_add(1, Relaxed) % CARDS);
        }
        Chance(1 + dice.below(CARDS.into()) as u16)
    }

    fn resolve(&mut self, Chance(card): Chance) {
        self.0.cards[usize::from(self.0.cards[0] != 0)] = card;
    }

    fn describe_chance(&self, Chance(card): Chance, viewer: Option<usize>) -> String {
        match viewer {
            Some(seat) if self.phase() != Phase::Chance(seat) => "draws a card".to_owned(),
            _ => format!("draws {card}"),
        }
    }

    fn write_moves(&self, out: &mut [Call]) -> usize {
        out[..3].copy_from_slice(&[0, 1, 2 + 2 * u16::from(self.has("code"))].map(Call));
        3
    }

    fn play(&mut self, Call(number): Call) {
        assert!(!self.has("panic") || self.0.cards != [CARDS; 2], "two aces");
        self.0.called = (self.0.called + number) % 2;
        self.0.calls += u16::from(!self.has("endless"));
    }

    fn view(&self) -> View {
        let viewer = (!self.has("leak")).then_some(usize::from(self.0.calls % 2));
        View {
            cards: self.cards_seen_by(viewer),
            ..self.0
        }
    }

    fn from_view(view: &View, seat: usize, _: &[Call], rng: &mut impl Random) -> Self {
        let mut game = Self(*view);
        assert!(!game.has("search"), "cannot guess");
        if game.0.cards[1 - seat] == 0 {
            game.0.cards[1 - seat] = 1 + rng.below(CARDS.into()) as u16;
        }
        game
    }

    fn outcome(&self) -> Option<Outcome> {
        let winner = (self.0.cards[0] + self.0.cards[1] + self.0.called) % 2;
        (self.phase() == Phase::Over).then(|| Outcome::win(winner.into(), Ending::Normal))
    }

    fn points(&self, _: usize) -> i32 {
        -1
    }

    fn encode(Call(number): Call) -> u32 {
        number.into()
    }

    fn parse_move(&self, text: &str) -> Result<Call, MoveError> {
        let is_named = |call: &Call| call.to_string().eq_ignore_ascii_case(text.trim());
        let named = self.moves().into_iter().find(is_named);
        let named = named.filter(|_| !self.has("text") || !text.contains('C'));
        named.ok_or_else(|| MoveError::new(text, "no such call"))
    }

    fn draw(&self, viewer: Option<usize>) -> String {
        format!(
            "cards {:?}, called {}\n",
            self.cards_seen_by(viewer),
            self.0.called
        )
    }

    fn picture(&self) -> Picture {
        Picture::new(100, 100)
    }
}

game_api::export!(Flawed);
