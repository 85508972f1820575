//! A game in progress whose rules are in a library.
//!
//! What the library returns is checked wherever a wrong value would spoil a record or a page.

use std::ffi::c_void;
use std::ptr::{self, NonNull};

use game_api::abi::{self, PANICKED};
use game_api::position::{Bits, Move, Playable, Position, State};
use game_api::question::Question;
use games::{
    Chance, GameInfo, MAX_SEATS, MoveError, OptionError, Options, Outcome, Phase, Picture,
    PositionError, Random, Rng,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::library::Library;

/// A game that takes more steps than this is taken to go on for ever.
const MAX_STEPS: u32 = 1_000_000;

/// A game in progress, which lives in the library.
#[derive(Debug)]
pub struct PluginGame {
    pub(crate) library: &'static Library,
    state: NonNull<c_void>,
    /// Kept here, as the referee asks for it several times a turn.
    phase: Phase,
    seats: u32,
    steps: u32,
}

// SAFETY: the state is a `Game` of the library's, which is `Send`, and this value owns it.
unsafe impl Send for PluginGame {}
// SAFETY: that `Game` is `Sync`, and only methods that take `&mut self` change it.
unsafe impl Sync for PluginGame {}

/// Lends a source of randomness to the library, for as long as it is borrowed.
#[inline(always)]
fn lend<R: Random>(random: &mut R) -> abi::Dice {
    unsafe extern "C" fn bits<R: Random>(random: *mut c_void, count: u32) -> u32 {
        // SAFETY: the context is the `R` below, which outlives the call that it was lent to.
        unsafe { &mut *random.cast::<R>() }.bits(count)
    }
    abi::Dice {
        context: ptr::from_mut(random).cast(),
        bits: bits::<R>,
    }
}

impl PluginGame {
    pub(crate) fn start(
        library: &'static Library,
        options: &Options,
    ) -> Result<Position, OptionError> {
        let pairs = options
            .iter()
            .map(|(key, value)| (key.to_owned(), value.to_owned()));
        Self::make(library, None, &Question::New(pairs.collect()))
    }

    #[inline(always)]
    fn unless_panicked(&self, returned: u64) -> u64 {
        if returned == PANICKED {
            self.library.pass_on_panic();
        }
        returned
    }

    /// # Safety
    ///
    /// `state` is what a callback has just returned as a new game.
    unsafe fn adopt(library: &'static Library, state: *mut c_void) -> Position {
        let state = NonNull::new(state).unwrap_or_else(|| library.pass_on_panic());
        let mut game = Self {
            library,
            state,
            phase: Phase::Over,
            seats: 0,
            steps: 0,
        };
        let seats = game.read(abi::READ_SEATS, 0);
        if !(2..=MAX_SEATS as u64).contains(&seats) {
            library.fail(&format!("has {seats} seats, and not 2 to {MAX_SEATS}"));
        }
        game.seats = seats as u32;
        game.set_phase(game.read(abi::READ_PHASE, 0));
        Position::new(game)
    }

    #[inline(always)]
    fn read(&self, what: u32, argument: u32) -> u64 {
        // SAFETY: the state is live.
        self.unless_panicked(unsafe {
            (self.library.table.read)(self.state.as_ptr(), what, argument)
        })
    }

    #[inline(always)]
    fn set_phase(&mut self, number: u64) {
        let seat = number as u32;
        if seat >= self.seats {
            self.refuse_seat(seat as usize);
        }
        self.phase = match number - u64::from(seat) {
            abi::PHASE_MOVE => Phase::Move(seat as usize),
            abi::PHASE_CHANCE => Phase::Chance(seat as usize),
            _ => Phase::Over,
        };
    }

    #[cold]
    fn refuse_seat(&self, seat: usize) -> ! {
        let seats = self.seats;
        self.library.fail(&format!(
            "named seat {seat}, but its {seats} seats count from 0"
        ))
    }

    #[inline(always)]
    fn step(&mut self, what: u32, argument: u64) {
        // SAFETY: the state is live, and borrowed here alone.
        let phase = unsafe { (self.library.table.step)(self.state.as_ptr(), what, argument) };
        self.set_phase(self.unless_panicked(phase));
        self.steps += 1;
        if self.steps > MAX_STEPS {
            self.library
                .fail(&format!("has not ended after {MAX_STEPS} steps"));
        }
    }

    #[inline(always)]
    fn moves_into(&self, out: &mut [Move], distinct: bool) -> usize {
        let out = out[..self.library.info.max_moves].as_mut_ptr().cast();
        // SAFETY: the state is live, and `out` has room for the game's most moves.
        let count = unsafe { (self.library.table.write_moves)(self.state.as_ptr(), out, distinct) };
        self.unless_panicked(count) as usize
    }

    fn ask<T: DeserializeOwned>(&self, question: &Question) -> T {
        // SAFETY: the state is live.
        unsafe { self.library.ask_about(self.state.as_ptr(), question) }.0
    }

    /// The game that a question makes, or the error that is its answer.
    fn make<E: DeserializeOwned>(
        library: &'static Library,
        like: Option<&Self>,
        question: &Question,
    ) -> Result<Position, E> {
        let like = like.map_or(ptr::null_mut(), |game| game.state.as_ptr());
        // SAFETY: the state is null or live, and without an error the question has made a game.
        unsafe {
            let (error, made): (Option<E>, _) = library.ask_about(like, question);
            error.map_or_else(|| Ok(Self::adopt(library, made)), Err)
        }
    }

    #[inline]
    fn copy_to(&self, into: *mut c_void) -> NonNull<c_void> {
        // SAFETY: the state is live, and both callers pass null or a state that they borrow alone.
        let copy = unsafe { (self.library.table.copy)(self.state.as_ptr(), into) };
        NonNull::new(copy).unwrap_or_else(|| self.library.pass_on_panic())
    }
}

impl Clone for PluginGame {
    fn clone(&self) -> Self {
        Self {
            state: self.copy_to(ptr::null_mut()),
            ..*self
        }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        assert!(
            ptr::eq(self.library, source.library),
            "both are of one game"
        );
        source.copy_to(self.state.as_ptr());
        (self.phase, self.seats, self.steps) = (source.phase, source.seats, source.steps);
    }
}

impl Drop for PluginGame {
    fn drop(&mut self) {
        // SAFETY: the state is live, and is not used again.
        unsafe { (self.library.table.destroy)(self.state.as_ptr()) };
    }
}

impl Playable for PluginGame {
    type Packed = Move;

    #[inline(always)]
    fn write_packed(&self, out: &mut [Move]) -> usize {
        self.moves_into(out, false)
    }

    #[inline(always)]
    fn play_packed(&mut self, legal: Move) -> u32 {
        self.play(legal);
        self.encode(legal)
    }

    #[inline]
    fn roll(&self, dice: &mut impl Random) -> Chance {
        // SAFETY: the state is live, and the dice outlive the call.
        let chance = unsafe { (self.library.table.sample_chance)(self.state.as_ptr(), lend(dice)) };
        Chance(self.unless_panicked(chance) as u16)
    }

    #[inline]
    fn is_stepwise(&self) -> bool {
        self.library.is_simultaneous
    }
}

impl State for PluginGame {
    #[inline(always)]
    fn info(&self) -> GameInfo {
        self.library.info
    }

    #[inline(always)]
    fn move_size(&self) -> usize {
        size_of::<Move>()
    }

    fn copy(&self) -> Position {
        Position::new(self.clone())
    }

    fn copy_from(&mut self, source: &dyn State) {
        self.clone_from(source.downcast().expect("both are of one game"));
    }

    fn with_options(&self, options: &Options) -> Result<Position, OptionError> {
        Self::start(self.library, options)
    }

    fn options(&self) -> Options {
        let pairs: Vec<(String, String)> = self.ask(&Question::Options);
        pairs
            .iter()
            .fold(Options::default(), |all, (key, value)| all.with(key, value))
    }

    #[inline]
    fn seats(&self) -> usize {
        self.seats as usize
    }

    fn opening_moves(&self) -> u32 {
        self.ask(&Question::OpeningMoves)
    }

    #[inline(always)]
    fn phase(&self) -> Phase {
        self.phase
    }

    fn seats_at_once(&self) -> u32 {
        if !self.library.is_simultaneous {
            return 0;
        }
        self.read(abi::READ_SEATS_AT_ONCE, 0) as u32
    }

    fn chances(&self) -> Vec<(Chance, f64)> {
        let chances = self.ask::<Vec<(u16, f64)>>(&Question::Chances).into_iter();
        chances
            .map(|(chance, probability)| (Chance(chance), probability))
            .collect()
    }

    fn chance_from_bits(&self, bits: &mut dyn FnMut(u32) -> u32) -> Chance {
        self.roll(&mut Bits(bits))
    }

    #[inline]
    fn resolve(&mut self, chance: Chance) {
        self.step(abi::STEP_RESOLVE, chance.0.into());
    }

    #[inline]
    fn write_moves(&self, out: &mut [Move]) -> usize {
        self.moves_into(out, false)
    }

    #[inline]
    fn write_distinct_moves(&self, out: &mut [Move]) -> usize {
        self.moves_into(out, true)
    }

    #[inline]
    fn play(&mut self, legal: Move) {
        self.step(abi::STEP_PLAY, legal.0);
    }

    fn pass(&mut self) {
        self.step(abi::STEP_PASS, 0);
    }

    #[inline]
    fn write_view(&self, out: &mut [u8]) {
        assert_eq!(out.len(), self.library.info.view_size);
        // SAFETY: the state is live, and `out` has room for a view.
        self.unless_panicked(unsafe {
            (self.library.table.write_view)(self.state.as_ptr(), out.as_mut_ptr())
        });
    }

    fn view_json(&self, view: &[u8]) -> String {
        let fields: Value = self.library.ask(&Question::ViewFields(view.to_vec()));
        fields.to_string()
    }

    fn guess(&self, view: &[u8], seat: usize, history: &[Move], rng: &mut Rng) -> Position {
        assert_eq!(view.len(), self.library.info.view_size);
        let (from_view, moves) = (self.library.table.from_view, history.as_ptr().cast());
        // SAFETY: the view, the moves and the dice outlive the call, which returns a new game.
        unsafe {
            let made = from_view(view.as_ptr(), seat as u32, moves, history.len(), lend(rng));
            Self::adopt(self.library, made)
        }
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        if self.phase != Phase::Over {
            return None;
        }
        let outcome = self.read(abi::READ_OUTCOME, 0);
        let (winners, ending) = (outcome as u32, abi::ENDINGS.get((outcome >> 32) as usize));
        match ending {
            Some(&ending) if winners != 0 && u64::from(winners) >> self.seats == 0 => {
                Some(Outcome::shared(winners, ending))
            }
            _ => self
                .library
                .fail("is over, but its `outcome` names no winner among its seats"),
        }
    }

    #[inline]
    fn points(&self, seat: usize) -> i32 {
        (self.read(abi::READ_POINTS, seat as u32) as u32).cast_signed()
    }

    #[inline]
    fn encode(&self, legal: Move) -> u32 {
        // SAFETY: any bytes are a move.
        let code = self.unless_panicked(unsafe { (self.library.table.encode)(legal.0) });
        if code >> self.library.info.code_bits != 0 {
            self.library.fail(&format!(
                "gave {} the code {code}, which is wider than CODE_BITS",
                self.move_text(legal)
            ));
        }
        code as u32
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let read: Result<u64, String> = self.ask(&Question::ParseMove(text.to_owned()));
        let read = read.map(Move).map_err(|rule| MoveError::new(text, rule))?;
        if (self as &dyn State).moves().contains(&read) {
            Ok(read)
        } else {
            Err(MoveError::new(text, "it is not among the legal moves"))
        }
    }

    fn move_text(&self, legal: Move) -> String {
        self.library.ask(&Question::MoveText(legal.0))
    }

    /// A move's fields are listed beside its text, so a move that has no named field gets one.
    fn move_json(&self, legal: Move) -> String {
        match self.library.ask(&Question::MoveFields(legal.0)) {
            fields @ Value::Object(_) => fields.to_string(),
            value => json!({"value": value}).to_string(),
        }
    }

    fn position(&self) -> Option<String> {
        self.ask(&Question::Position)
    }

    fn with_position(&self, text: &str) -> Result<Position, PositionError> {
        let made = Self::make(
            self.library,
            Some(self),
            &Question::WithPosition(text.to_owned()),
        );
        made.map_err(|rule: String| PositionError::new(text, rule))
    }

    fn chance_taker(&self, dice_seat: usize) -> usize {
        let seat = self.ask(&Question::ChanceTaker(dice_seat));
        if seat >= self.seats() {
            self.refuse_seat(seat);
        }
        seat
    }

    fn describe_chance(&self, chance: Chance, viewer: Option<usize>) -> String {
        self.ask(&Question::DescribeChance(chance.0, viewer))
    }

    fn draw(&self, viewer: Option<usize>) -> String {
        self.ask(&Question::Draw(viewer))
    }

    fn picture(&self) -> Picture {
        self.ask(&Question::Picture)
    }
}
