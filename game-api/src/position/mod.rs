//! A game in progress as a value, whatever its type: how the arena and the conformance suite hold one.
//!
//! This is the arena's own business, and may change in any release. A game implements
//! [`Game`](games::Game), and never sees it.

mod typed;

use std::any::Any;
use std::cell::RefCell;
use std::fmt::Debug;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use games::{
    Chance, Game, GameInfo, MoveError, OptionError, Options, Outcome, Phase, Picture,
    PositionError, Random, Rng,
};

pub use typed::Typed;

/// A move of any game: its own bytes, followed by zeros. Only its game knows what it means.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub struct Move(pub u64);

impl Move {
    /// The move that has these bytes, of which there are at most eight.
    #[inline(always)]
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut padded = [0; size_of::<Self>()];
        padded[..bytes.len()].copy_from_slice(bytes);
        bytemuck::cast(padded)
    }

    /// A move of a game's own type.
    #[inline(always)]
    pub fn of<M: Pod>(typed: M) -> Self {
        Self::from_bytes(bytemuck::bytes_of(&typed))
    }

    /// The move in its game's own type.
    #[inline(always)]
    pub fn typed<M: Pod>(self) -> M {
        bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&self)[..size_of::<M>()])
    }
}

/// The rules of a game, with one game in progress. A method without a doc is [`Game`]'s of the
/// same name.
#[expect(missing_docs, reason = "`Game` has them")]
pub trait State: Any + Debug + Send + Sync {
    fn info(&self) -> GameInfo;
    /// The bytes that a move takes in a list that is packed.
    fn move_size(&self) -> usize;

    /// A game of its own, at this position.
    fn copy(&self) -> Position;
    /// Takes the position of another game of the same rules, in this one's memory.
    fn copy_from(&mut self, source: &dyn State);
    /// The start of the same game with other options.
    fn with_options(&self, options: &Options) -> Result<Position, OptionError>;
    fn with_position(&self, text: &str) -> Result<Position, PositionError>;
    /// [`Game::from_view`], for a view of the same game.
    fn guess(&self, view: &[u8], seat: usize, history: &[Move], rng: &mut Rng) -> Position;

    fn options(&self) -> Options;
    fn seats(&self) -> usize;
    fn opening_moves(&self) -> u32;
    #[inline(always)]
    fn may_end_soon(&self) -> bool {
        true
    }
    fn phase(&self) -> Phase;
    fn seats_at_once(&self) -> u32;
    fn outcome(&self) -> Option<Outcome>;
    fn points(&self, seat: usize) -> i32;

    /// In [`Phase::Chance`], every possible result with its probability.
    fn chances(&self) -> Vec<(Chance, f64)>;
    /// [`Game::sample_chance`], from a source of [`Random::bits`].
    fn chance_from_bits(&self, bits: &mut dyn FnMut(u32) -> u32) -> Chance;
    fn resolve(&mut self, chance: Chance);
    fn chance_taker(&self, dice_seat: usize) -> usize;
    fn describe_chance(&self, chance: Chance, viewer: Option<usize>) -> String;

    fn write_moves(&self, out: &mut [Move]) -> usize;
    fn write_distinct_moves(&self, out: &mut [Move]) -> usize;
    fn play(&mut self, legal: Move);
    fn pass(&mut self);
    fn encode(&self, legal: Move) -> u32;
    fn decode(&self, code: u32) -> Option<Move> {
        let mut moves = listed(self, Self::write_moves).into_iter();
        moves.find(|&legal| self.encode(legal) == code)
    }
    fn parse_move(&self, text: &str) -> Result<Move, MoveError>;
    /// The text of a move that is legal here, or of any move in a game that shares its history.
    fn move_text(&self, legal: Move) -> String;
    /// The fields of such a move, as a JSON object.
    fn move_json(&self, legal: Move) -> String;

    fn write_view(&self, out: &mut [u8]);
    /// Whether its views are [long](Self::long_view), and [`write_view`](Self::write_view) says nothing.
    #[inline(always)]
    fn has_long_views(&self) -> bool {
        false
    }
    /// A view of no fixed size: a JSON object with the seat's `view` and its legal `moves`. With
    /// arrays, it also has the `observation`, and each move's action in `actions`.
    fn long_view(&self, _seat: usize, _with_arrays: bool) -> Vec<u8> {
        Vec::new()
    }
    /// The size of that observation and the number of actions, if the game has such arrays.
    fn array_sizes(&self) -> Option<[usize; 2]> {
        None
    }
    /// The fields of any view of this game, as JSON.
    fn view_json(&self, view: &[u8]) -> String;

    fn position(&self) -> Option<String>;
    fn draw(&self, viewer: Option<usize>) -> String;
    fn picture(&self) -> Picture;
}

/// What the few loops that are compiled for each game need beside [`State`].
pub trait Playable: State + Clone {
    /// A move as it lies in a packed list.
    type Packed: Pod + Send + Sync;

    /// Like [`State::write_moves`], into a packed list.
    fn write_packed(&self, out: &mut [Self::Packed]) -> usize;

    /// Plays a legal move, and gives its code.
    fn play_packed(&mut self, legal: Self::Packed) -> u32;

    /// [`Game::sample_chance`].
    fn roll(&self, dice: &mut impl Random) -> Chance;

    /// Whether the referee must take its games a step at a time, as their seats may move at once or
    /// their rules are in another process.
    fn is_stepwise(&self) -> bool;

    /// Says that the phases of these games will be asked for, in case that is cheaper for all at once.
    fn prepare<'a>(_games: impl Iterator<Item = &'a Self>) {}
}

/// Makes no more room than the moves take, where a turn may have thousands.
fn listed<S: State + ?Sized>(game: &S, write: fn(&S, &mut [Move]) -> usize) -> Vec<Move> {
    thread_local!(static ROOM: RefCell<Vec<Move>> = const { RefCell::new(Vec::new()) });
    if !matches!(game.phase(), Phase::Move(_)) {
        return Vec::new();
    }
    ROOM.with_borrow_mut(|room| {
        room.resize(room.len().max(game.info().max_moves), Move(0));
        let count = write(game, room);
        room[..count].to_vec()
    })
}

impl dyn State {
    /// The legal moves; none unless a seat is to move.
    pub fn moves(&self) -> Vec<Move> {
        listed(self, State::write_moves)
    }

    /// The first of each set of legal moves that have the same effect.
    pub fn distinct_moves(&self) -> Vec<Move> {
        listed(self, State::write_distinct_moves)
    }

    /// In [`Phase::Move`], the bytes of what the seat to move may know.
    pub fn view(&self) -> Vec<u8> {
        if let (true, Phase::Move(seat)) = (self.has_long_views(), self.phase()) {
            return self.long_view(seat, false);
        }
        let mut view = vec![0; self.info().view_size];
        self.write_view(&mut view);
        view
    }

    /// Whether some seats have made a move of a round, which the others must not yet learn.
    pub fn is_within_round(&self) -> bool {
        matches!(self.phase(), Phase::Move(seat) if self.seats_at_once() & ((1 << seat) - 1) != 0)
    }

    /// In [`Phase::Chance`], a result drawn at random.
    pub fn sample_chance(&self, dice: &mut impl Random) -> Chance {
        self.chance_from_bits(&mut |count| dice.bits(count))
    }

    /// Moves one after another, at [`move_size`](State::move_size) each, as bots are given them.
    pub fn pack(&self, moves: &[Move]) -> Vec<u8> {
        let size = self.move_size();
        let bytes = moves
            .iter()
            .flat_map(|one| &bytemuck::bytes_of(one)[..size]);
        bytes.copied().collect()
    }

    /// The moves of a list that is [packed](Self::pack).
    pub fn unpack(&self, bytes: &[u8]) -> Vec<Move> {
        let moves = bytes.chunks_exact(self.move_size());
        moves.map(Move::from_bytes).collect()
    }

    /// The game behind this value, if it is of this type.
    pub fn downcast<S: State>(&self) -> Option<&S> {
        (self as &dyn Any).downcast_ref()
    }

    /// The game behind this value, if it is this built-in one.
    pub fn typed<G: Game>(&self) -> Option<&G> {
        self.downcast().map(|Typed(game)| game)
    }
}

/// A game in progress, of any kind. Its methods are those of [`State`].
#[derive(Debug)]
pub struct Position(Box<dyn State>);

impl Position {
    /// Holds a game of any kind.
    pub fn new(state: impl State) -> Self {
        Self(Box::new(state))
    }

    /// Holds a game whose type is known.
    pub fn of<G: Game>(game: G) -> Self {
        Self::new(Typed(game))
    }

    /// The position after a legal move.
    #[must_use]
    pub fn after(&self, legal: Move) -> Self {
        let mut after = self.clone();
        after.play(legal);
        after
    }

    /// The game as a seat meets it. In a round, the seats before it make any move, which it cannot see.
    #[must_use]
    pub fn turn_of(mut self, seat: usize) -> Self {
        while matches!(self.phase(), Phase::Move(mover) if mover < seat && self.seats_at_once() >> seat & 1 == 1)
        {
            match self.moves().first() {
                Some(&any) => self.play(any),
                None => self.pass(),
            }
        }
        self
    }
}

impl Clone for Position {
    fn clone(&self) -> Self {
        self.copy()
    }

    /// Both must be positions of one game.
    fn clone_from(&mut self, source: &Self) {
        self.copy_from(&**source);
    }
}

impl Deref for Position {
    type Target = dyn State;

    #[inline]
    fn deref(&self) -> &dyn State {
        &*self.0
    }
}

impl DerefMut for Position {
    #[inline]
    fn deref_mut(&mut self) -> &mut dyn State {
        &mut *self.0
    }
}

/// A source of [`Random::bits`], as [`Random`].
pub struct Bits<'a>(pub &'a mut dyn FnMut(u32) -> u32);

impl Random for Bits<'_> {
    fn bits(&mut self, count: u32) -> u32 {
        (self.0)(count)
    }
}

/// The place of the text that a person or a bot means: the very one, or else the only one that
/// differs in no more than letter case and spaces.
pub fn find_text(texts: &[impl AsRef<str>], wanted: &str) -> Option<usize> {
    let folded = |text: &str| text.to_lowercase().split_whitespace().collect::<String>();
    let (exact, wanted) = (
        texts.iter().position(|text| text.as_ref() == wanted),
        folded(wanted),
    );
    let mut alike = (0..texts.len()).filter(|&index| folded(texts[index].as_ref()) == wanted);
    exact.or_else(|| alike.next().filter(|_| alike.next().is_none()))
}
