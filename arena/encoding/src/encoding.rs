//! The trait that each game's encoding implements.

use game_api::position::State;
use games::Game;

/// The most actions that one move takes: the four dice of a double in backgammon.
pub const MAX_ACTIONS: usize = 4;

/// One decision, as the bytes of the game's own types.
#[derive(Clone, Copy, Debug)]
pub struct Turn<'a> {
    /// The seat that sees `view`.
    pub seat: usize,
    /// The game's view.
    pub view: &'a [u8],
    /// The legal moves; none if the seat is not to move.
    pub moves: &'a [u8],
    /// The actions already taken in this turn, each of which gave [`Step::More`].
    pub actions: &'a [u32],
}

impl<'a> Turn<'a> {
    /// A turn in which no action has been taken yet.
    pub fn new<G: Game>(seat: usize, view: &'a G::View, moves: &'a [G::Move]) -> Self {
        Self {
            seat,
            view: bytemuck::bytes_of(view),
            moves: bytemuck::cast_slice(moves),
            actions: &[],
        }
    }
}

/// What a legal action leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// It completes the legal move that has this index.
    Move(usize),
    /// The move needs another action.
    More,
}

/// A [`Turn`] with the game's types.
pub(crate) struct TypedTurn<'a, G: Game> {
    pub seat: usize,
    pub view: G::View,
    pub moves: &'a [G::Move],
    pub actions: &'a [u32],
}

impl<'a, G: Game> TypedTurn<'a, G> {
    #[inline]
    pub fn new(turn: &Turn<'a>) -> Self {
        Self {
            seat: turn.seat,
            view: G::read_view(turn.view),
            // An empty slice of bytes need not be aligned.
            moves: match turn.moves {
                [] => &[],
                bytes => bytemuck::cast_slice(bytes),
            },
            actions: turn.actions,
        }
    }
}

/// How one game, with its options, becomes arrays.
pub(crate) trait Encoding: Send + Sync + 'static {
    type Game: Game;

    /// Trained networks depend on the layout, so any change to it needs a new version.
    const VERSION: u32 = 1;

    fn new(game: &Self::Game) -> Self;

    fn observation_size(&self) -> usize;

    fn action_count(&self) -> usize;

    /// What a seat sees while it is not to move, if the encoding can tell.
    fn waiting_view(game: &Self::Game, seat: usize) -> Option<<Self::Game as Game>::View>;

    /// Writes values from 0 to 1 into a row of zeros.
    fn observe(&self, turn: &TypedTurn<Self::Game>, row: &mut Row);

    /// The action that completes `turn.moves[index]`.
    fn action(&self, turn: &TypedTurn<Self::Game>, index: usize) -> usize;

    /// Gives each action of one way to make `turn.moves[index]` from the start of the turn.
    #[inline]
    fn actions(&self, turn: &TypedTurn<Self::Game>, index: usize, mut visit: impl FnMut(usize)) {
        visit(self.action(turn, index));
    }

    /// Sets the legal actions in a row of zeros.
    #[inline]
    fn mask(&self, turn: &TypedTurn<Self::Game>, row: &mut [i8]) {
        for index in 0..turn.moves.len() {
            row[self.action(turn, index)] = 1;
        }
    }

    /// What an action leads to, if it is legal.
    #[inline]
    fn act(&self, turn: &TypedTurn<Self::Game>, action: usize) -> Option<Step> {
        let mut indices = 0..turn.moves.len();
        let index = indices.find(|&index| self.action(turn, index) == action)?;
        Some(Step::Move(index))
    }
}

/// An [`Encoding`] without its game's types.
pub(crate) trait AnyEncoding: Send + Sync {
    fn observe(&self, turn: &Turn, row: &mut [f32]);
    fn mask(&self, turn: &Turn, row: &mut [i8]);
    fn act(&self, turn: &Turn, action: usize) -> Option<Step>;
    fn list_actions(&self, turn: &Turn, list: &mut Vec<(u32, u32)>);
    fn waiting_view(&self, game: &dyn State, seat: usize) -> Option<Vec<u8>>;
}

impl<E: Encoding> AnyEncoding for E {
    fn observe(&self, turn: &Turn, row: &mut [f32]) {
        let mut row = Row(row);
        Encoding::observe(self, &TypedTurn::new(turn), &mut row);
        debug_assert!(row.0.is_empty(), "the observation is shorter than its size");
    }

    fn mask(&self, turn: &Turn, row: &mut [i8]) {
        Encoding::mask(self, &TypedTurn::new(turn), row);
    }

    fn act(&self, turn: &Turn, action: usize) -> Option<Step> {
        Encoding::act(self, &TypedTurn::new(turn), action)
    }

    fn list_actions(&self, turn: &Turn, list: &mut Vec<(u32, u32)>) {
        let turn = TypedTurn::new(turn);
        for index in 0..turn.moves.len() {
            self.actions(&turn, index, |action| {
                list.push((index as u32, action as u32))
            });
        }
    }

    fn waiting_view(&self, game: &dyn State, seat: usize) -> Option<Vec<u8>> {
        let view = <E as Encoding>::waiting_view(game.typed()?, seat)?;
        Some(bytemuck::bytes_of(&view).to_vec())
    }
}

/// The part of an observation that is still to be written, from front to back.
pub(crate) struct Row<'a>(pub &'a mut [f32]);

impl<'a> Row<'a> {
    /// The next `count` values, which are zeros.
    #[inline]
    pub fn take(&mut self, count: usize) -> &'a mut [f32] {
        let (front, rest) = std::mem::take(&mut self.0).split_at_mut(count);
        self.0 = rest;
        front
    }

    #[inline]
    pub fn push(&mut self, value: impl Into<f32>) {
        self.take(1)[0] = value.into();
    }

    /// Adds `part / whole`, or 0 if the whole is nothing.
    #[inline]
    pub fn share(&mut self, part: u8, whole: u8) {
        self.push(f32::from(part) / f32::from(whole.max(1)));
    }
}
