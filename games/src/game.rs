//! The trait that every game implements.

use std::fmt::{Debug, Display};

use bytemuck::Pod;
use serde::Serialize;

use crate::{
    GameInfo, MoveError, MoveList, OptionError, OptionSpec, Options, Outcome, Picture,
    PositionError, Random,
};

/// The most seats that a game may have.
pub const MAX_SEATS: usize = 32;

/// What a game waits for. Seats count from 0 in code, and from 1 in all that people read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// A roll or a draw, taken from this seat's dice.
    Chance(usize),
    /// This seat's move, or its pass if it has no legal move.
    Move(usize),
    /// Nothing: the game has an [`Outcome`].
    Over,
}

/// The result of a roll or a draw. Each game says what the number means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chance(pub u16);

#[cfg(feature = "layout-check")]
use abi_stable::StableAbi as Layout;
#[cfg(not(feature = "layout-check"))]
use std::marker::Sized as Layout;

/// Fixed-layout data without padding, which can cross the ABI and a process boundary as bytes.
pub trait Plain: Pod + Layout + Serialize + Debug + Eq + Send + Sync {}

impl<T: Pod + Layout + Serialize + Debug + Eq + Send + Sync> Plain for T {}

/// A game in progress: its options and its full state, hidden parts included.
///
/// Nothing on the path of a game allocates once its buffers have grown: not `clone_from`, nor the
/// methods from [`phase`](Game::phase) to [`view`](Game::view). Methods that name a phase may
/// panic or give nonsense in another.
pub trait Game: Clone + Debug + Send + Sync + 'static {
    /// The name that `--game` takes.
    const NAME: &'static str;
    /// The version of [`View`](Game::View) and [`Move`](Game::Move). A released version never changes.
    const VERSION: u32 = 1;
    /// One line for `arena games`.
    const SUMMARY: &'static str;
    /// The options that `--set` takes.
    const OPTIONS: &'static [OptionSpec];
    /// Whether the game has dice or draws.
    const HAS_CHANCE: bool;
    /// Whether a bot is given the moves so far beside its view, less any passes. Such a game has
    /// no chance and nothing hidden.
    const SHARES_HISTORY: bool = false;
    /// Whether seats ever move [at once](Game::seats_at_once). Such a game shares no history.
    const SIMULTANEOUS: bool = false;
    /// No turn has more legal moves than this.
    const MAX_MOVES: usize;
    /// The width of [`encode`](Game::encode)'s codes, at most 32. Stored records depend on it.
    const CODE_BITS: u32;

    /// All that one seat may know.
    type View: Plain;
    /// A move. Its text parses back through [`parse_move`](Game::parse_move).
    type Move: Plain + Display;

    /// The constants above, as a value. A game has no need to override it.
    #[inline(always)]
    fn info() -> GameInfo {
        GameInfo {
            name: Self::NAME,
            version: Self::VERSION,
            summary: Self::SUMMARY,
            options: Self::OPTIONS,
            has_chance: Self::HAS_CHANCE,
            shares_history: Self::SHARES_HISTORY,
            max_moves: Self::MAX_MOVES,
            code_bits: Self::CODE_BITS,
            view_size: size_of::<Self::View>(),
        }
    }

    /// The start of a game, before any roll or draw.
    fn new(options: &Options) -> Result<Self, OptionError>;

    /// Every option with its value in this game, defaults included.
    fn options(&self) -> Options;

    /// The number of seats.
    fn seats(&self) -> usize {
        2
    }

    /// How many moves a random opening has, unless the user says otherwise. In a game without
    /// chance, 0 leaves that to the arena.
    fn opening_moves(&self) -> u32 {
        0
    }

    /// Whether a game that began at its usual start might end in this turn or the next. `false`
    /// spares the arena a look at every move and reply, after each random opening.
    fn may_end_soon(&self) -> bool {
        true
    }

    /// What the game waits for.
    fn phase(&self) -> Phase;

    /// In [`Phase::Move`], the seats of a round whose moves are made at once, as bits; otherwise 0.
    ///
    /// Such a round is still played one seat at a time, from the lowest, and this stays the same
    /// throughout it. No view, legal move or drawing may depend on a move of the round until the
    /// last is made. The arena asks all the seats before it plays or tells any of their moves.
    fn seats_at_once(&self) -> u32 {
        0
    }

    /// In [`Phase::Chance`], every possible result with its probability.
    fn for_each_chance(&self, visit: impl FnMut(Chance, f64)) {
        let _ = visit;
    }

    /// In [`Phase::Chance`], a result drawn at random. Stored records depend on which bits it takes.
    fn sample_chance(&self, dice: &mut impl Random) -> Chance {
        let _ = dice;
        unreachable!("{} has no chance", Self::info().name)
    }

    /// In [`Phase::Chance`], applies a possible result.
    fn resolve(&mut self, chance: Chance) {
        unreachable!("{} has no chance, but got {chance:?}", Self::info().name)
    }

    /// In [`Phase::Move`], writes the legal moves to the front of `out` and returns their number.
    /// `out` has room for [`MAX_MOVES`](Game::MAX_MOVES), and its rest may be overwritten.
    fn write_moves(&self, out: &mut [Self::Move]) -> usize;

    /// Like [`write_moves`](Game::write_moves), but keeps only the first of the moves that have
    /// the same effect. A search needs no others.
    fn write_distinct_moves(&self, out: &mut [Self::Move]) -> usize {
        self.write_moves(out)
    }

    /// In [`Phase::Move`], plays a move that is known to be legal.
    fn play(&mut self, legal: Self::Move);

    /// In [`Phase::Move`] with no legal move, gives up the turn.
    fn pass(&mut self) {
        unreachable!("{} has no passes", Self::info().name)
    }

    /// In [`Phase::Move`], what the seat to move may know.
    fn view(&self) -> Self::View;

    /// Writes the [`view`](Game::view) as bytes. `out` is [`GameInfo::view_size`] long.
    #[inline(always)]
    fn write_view(&self, out: &mut [u8]) {
        out.copy_from_slice(bytemuck::bytes_of(&self.view()));
    }

    /// The view whose bytes [`write_view`](Game::write_view) wrote.
    #[inline(always)]
    fn read_view(bytes: &[u8]) -> Self::View {
        bytemuck::pod_read_unaligned(bytes)
    }

    /// A game in which `seat` is to move and sees `view`. What the view hides is drawn at random,
    /// so that it agrees with all that is public. `history` is empty unless
    /// [`SHARES_HISTORY`](Game::SHARES_HISTORY) is set.
    fn from_view(
        view: &Self::View,
        seat: usize,
        history: &[Self::Move],
        rng: &mut impl Random,
    ) -> Self;

    /// How the game ended, once it is over.
    fn outcome(&self) -> Option<Outcome>;

    /// The game's own count for a seat, at any time.
    fn points(&self, seat: usize) -> i32;

    /// A code of [`CODE_BITS`](Game::CODE_BITS) bits that tells a move from every other legal move
    /// of its turn, whatever their order. Stored records depend on it.
    fn encode(legal: Self::Move) -> u32;

    /// In [`Phase::Move`], the legal move that has this code.
    fn decode(&self, code: u32) -> Option<Self::Move> {
        let mut moves = self.moves().into_iter();
        moves.find(|&legal| Self::encode(legal) == code)
    }

    /// In [`Phase::Move`], the legal move that this text names. Letter case and extra spaces do
    /// not matter. An error names the rule that the move breaks.
    fn parse_move(&self, text: &str) -> Result<Self::Move, MoveError>;

    /// The position as text, in the games that have such a notation.
    fn position(&self) -> Option<String> {
        None
    }

    /// A game with these options, at the position that this text names.
    fn with_position(&self, text: &str) -> Result<Self, PositionError> {
        let rule = format!(
            "{} has no position text; list the moves instead",
            Self::info().name
        );
        Err(PositionError::new(text, rule))
    }

    /// In [`Phase::Chance`], the seat that the roll or draw is for. That is the seat whose dice
    /// are used, unless all seats draw from one stock.
    fn chance_taker(&self, dice_seat: usize) -> usize {
        dice_seat
    }

    /// In [`Phase::Chance`], what a result's taker does, such as `rolls 3`, as `viewer` may know
    /// it. `None` sees everything.
    fn describe_chance(&self, chance: Chance, viewer: Option<usize>) -> String {
        let _ = viewer;
        chance.0.to_string()
    }

    /// The board for a terminal, as `viewer` may see it. `None` sees everything.
    fn draw(&self, viewer: Option<usize>) -> String;

    /// The board for a page, with nothing hidden. Its size is the same throughout a game.
    fn picture(&self) -> Picture;

    /// The legal moves; none unless a seat is to move. A search should reuse a [`MoveList`] instead.
    fn moves(&self) -> Vec<Self::Move> {
        MoveList::new().fill(self).to_vec()
    }

    /// Plays a move after checking that it is legal.
    fn try_play(&mut self, wanted: Self::Move) -> Result<(), MoveError> {
        if !self.moves().contains(&wanted) {
            return Err(MoveError::new(
                &wanted.to_string(),
                "it is not among the legal moves",
            ));
        }
        self.play(wanted);
        Ok(())
    }
}
