//! The [`Game`] whose rules are in the loaded library.
//!
//! What the library returns is checked wherever a wrong value would spoil a record or a page.

use std::ffi::c_void;
use std::ptr::{self, NonNull};

use bytemuck::Zeroable;
use game_api::abi::{self, PANICKED};
use game_api::question::Question;
use games::{
    Chance, Game, GameInfo, MAX_SEATS, MoveError, OptionError, OptionSpec, Options, Outcome, Phase,
    Picture, PositionError, Random,
};
use serde::de::DeserializeOwned;

use super::library::library;
use super::{Move, View};

/// A game that takes more steps than this is taken to go on for ever.
const MAX_STEPS: u32 = 1_000_000;

/// A game in progress, which lives in the library.
#[derive(Debug)]
pub struct PluginGame {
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

#[inline(always)]
fn unless_panicked(returned: u64) -> u64 {
    if returned == PANICKED {
        library().pass_on_panic();
    }
    returned
}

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
    /// # Safety
    ///
    /// `state` is what a callback has just returned as a new game.
    unsafe fn adopt(state: *mut c_void) -> Self {
        let state = NonNull::new(state).unwrap_or_else(|| library().pass_on_panic());
        let mut game = Self {
            state,
            phase: Phase::Over,
            seats: 0,
            steps: 0,
        };
        let seats = game.read(abi::READ_SEATS, 0);
        if !(2..=MAX_SEATS as u64).contains(&seats) {
            library().fail(&format!("has {seats} seats, and not 2 to {MAX_SEATS}"));
        }
        game.seats = seats as u32;
        game.set_phase(game.read(abi::READ_PHASE, 0));
        game
    }

    #[inline(always)]
    fn read(&self, what: u32, argument: u32) -> u64 {
        // SAFETY: the state is live.
        unless_panicked(unsafe { (library().table.read)(self.state.as_ptr(), what, argument) })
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
        library().fail(&format!(
            "named seat {seat}, but its {seats} seats count from 0"
        ))
    }

    #[inline(always)]
    fn step(&mut self, what: u32, argument: u64) {
        // SAFETY: the state is live, and borrowed here alone.
        let phase = unsafe { (library().table.step)(self.state.as_ptr(), what, argument) };
        self.set_phase(unless_panicked(phase));
        self.steps += 1;
        if self.steps > MAX_STEPS {
            library().fail(&format!("has not ended after {MAX_STEPS} steps"));
        }
    }

    #[inline(always)]
    fn moves_into(&self, out: &mut [Move], distinct: bool) -> usize {
        let out = out[..Self::info().max_moves].as_mut_ptr().cast();
        // SAFETY: the state is live, and `out` has room for the game's most moves.
        let count = unsafe { (library().table.write_moves)(self.state.as_ptr(), out, distinct) };
        unless_panicked(count) as usize
    }

    fn ask<T: DeserializeOwned>(&self, question: &Question) -> T {
        // SAFETY: the state is live.
        unsafe { library().ask_about(self.state.as_ptr(), question) }.0
    }

    /// The game that a question makes, or the error that is its answer.
    fn make<E: DeserializeOwned>(like: Option<&Self>, question: &Question) -> Result<Self, E> {
        let like = like.map_or(ptr::null_mut(), |game| game.state.as_ptr());
        // SAFETY: the state is null or live, and without an error the question has made a game.
        unsafe {
            let (error, made): (Option<E>, _) = library().ask_about(like, question);
            error.map_or_else(|| Ok(Self::adopt(made)), Err)
        }
    }

    #[inline]
    fn copy_to(&self, into: *mut c_void) -> NonNull<c_void> {
        // SAFETY: the state is live, and both callers pass null or a state that they borrow alone.
        let copy = unsafe { (library().table.copy)(self.state.as_ptr(), into) };
        NonNull::new(copy).unwrap_or_else(|| library().pass_on_panic())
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
        source.copy_to(self.state.as_ptr());
        (self.phase, self.seats, self.steps) = (source.phase, source.seats, source.steps);
    }
}

impl Drop for PluginGame {
    fn drop(&mut self) {
        // SAFETY: the state is live, and is not used again.
        unsafe { (library().table.destroy)(self.state.as_ptr()) };
    }
}

impl Game for PluginGame {
    // Code that reads one of these for a plugin game does not compile, so it cannot be wrong.
    const NAME: &'static str = panic!("read `G::info().name`");
    const VERSION: u32 = panic!("read `G::info().version`");
    const SUMMARY: &'static str = panic!("read `G::info().summary`");
    const OPTIONS: &'static [OptionSpec] = panic!("read `G::info().options`");
    const HAS_CHANCE: bool = panic!("read `G::info().has_chance`");
    const SHARES_HISTORY: bool = panic!("read `G::info().shares_history`");
    const MAX_MOVES: usize = panic!("read `G::info().max_moves`");
    const CODE_BITS: u32 = panic!("read `G::info().code_bits`");

    type View = View;
    type Move = Move;

    #[inline(always)]
    fn info() -> GameInfo {
        library().info
    }

    fn new(options: &Options) -> Result<Self, OptionError> {
        let pairs = options
            .iter()
            .map(|(key, value)| (key.to_owned(), value.to_owned()));
        Self::make(None, &Question::New(pairs.collect()))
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

    fn for_each_chance(&self, mut visit: impl FnMut(Chance, f64)) {
        for (chance, probability) in self.ask::<Vec<(u16, f64)>>(&Question::Chances) {
            visit(Chance(chance), probability);
        }
    }

    #[inline]
    fn sample_chance(&self, dice: &mut impl Random) -> Chance {
        // SAFETY: the state is live, and the dice outlive the call.
        let chance = unsafe { (library().table.sample_chance)(self.state.as_ptr(), lend(dice)) };
        Chance(unless_panicked(chance) as u16)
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

    fn view(&self) -> View {
        let mut view = View::zeroed();
        self.write_view(&mut view.0[..Self::info().view_size]);
        view
    }

    #[inline]
    fn write_view(&self, out: &mut [u8]) {
        assert_eq!(out.len(), Self::info().view_size);
        // SAFETY: the state is live, and `out` has room for a view.
        unless_panicked(unsafe {
            (library().table.write_view)(self.state.as_ptr(), out.as_mut_ptr())
        });
    }

    /// It also reads a view with its padding.
    fn read_view(bytes: &[u8]) -> View {
        let mut view = View::zeroed();
        view.0[..bytes.len()].copy_from_slice(bytes);
        view
    }

    fn from_view(view: &View, seat: usize, history: &[Move], rng: &mut impl Random) -> Self {
        let (view, moves) = (view.0.as_ptr(), history.as_ptr().cast());
        // SAFETY: the view, the moves and the dice outlive the call, which returns a new game.
        unsafe {
            Self::adopt((library().table.from_view)(
                view,
                seat as u32,
                moves,
                history.len(),
                lend(rng),
            ))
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
            _ => library().fail("is over, but its `outcome` names no winner among its seats"),
        }
    }

    #[inline]
    fn points(&self, seat: usize) -> i32 {
        (self.read(abi::READ_POINTS, seat as u32) as u32).cast_signed()
    }

    #[inline]
    fn encode(legal: Move) -> u32 {
        // SAFETY: any bytes are a move.
        let code = unless_panicked(unsafe { (library().table.encode)(legal.0) });
        if code >> Self::info().code_bits != 0 {
            library().fail(&format!(
                "gave {legal} the code {code}, which is wider than CODE_BITS"
            ));
        }
        code as u32
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let read: Result<u64, String> = self.ask(&Question::ParseMove(text.to_owned()));
        let read = read.map(Move).map_err(|rule| MoveError::new(text, rule))?;
        if self.moves().contains(&read) {
            Ok(read)
        } else {
            Err(MoveError::new(text, "it is not among the legal moves"))
        }
    }

    fn position(&self) -> Option<String> {
        self.ask(&Question::Position)
    }

    fn with_position(&self, text: &str) -> Result<Self, PositionError> {
        let made = Self::make(Some(self), &Question::WithPosition(text.to_owned()));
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
