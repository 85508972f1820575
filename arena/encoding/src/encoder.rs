//! One type for the encoding of any game.

use std::fmt;
use std::sync::Arc;

use game_api::position::State;
use games::Phase;
use thiserror::Error;

use crate::encoding::{AnyEncoding, Encoding, Step, Turn};
use crate::general::General;
use crate::long_view::OwnArrays;
use crate::{backgammon, discs, dominoes, kalah, quoridor, sowing, ur};

/// How many legal actions an error lists.
const MAX_LISTED: usize = 20;

/// An action that the mask does not allow.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("action {action} is not legal; the legal actions are {}", list(legal))]
pub struct IllegalAction {
    /// The action that was given.
    pub action: i64,
    /// Those that the mask allows.
    pub legal: Vec<usize>,
}

fn list(actions: &[usize]) -> String {
    let listed = actions.iter().take(MAX_LISTED);
    let listed: Vec<String> = listed.map(usize::to_string).collect();
    match actions.len() {
        0 => "none".to_owned(),
        1..=MAX_LISTED => listed.join(", "),
        all => format!("{} and {} more", listed.join(", "), all - MAX_LISTED),
    }
}

/// The encoding of one game with its options.
///
/// Its methods panic if a row has the wrong length, or a [`Turn`] is not one of this game.
#[derive(Clone)]
pub struct Encoder {
    encoding: Arc<dyn AnyEncoding>,
    version: u32,
    observation_size: usize,
    action_count: usize,
}

impl Encoder {
    /// The game's own encoding, or else the general one, which has version 0.
    pub fn new(game: &dyn State) -> Self {
        if game.has_long_views() {
            return Self::of_long_views(game.array_sizes());
        }
        Self::own(game).unwrap_or_else(|| Self {
            version: 0,
            observation_size: game.info().view_size,
            action_count: General::action_count(game),
            encoding: Arc::new(General(game.copy())),
        })
    }

    /// The encoding of a game that makes its own arrays, of these sizes. Without any, both are 0.
    pub fn of_long_views(array_sizes: Option<[usize; 2]>) -> Self {
        let [observation_size, action_count] = array_sizes.unwrap_or_default();
        Self {
            encoding: Arc::new(OwnArrays),
            version: 0,
            observation_size,
            action_count,
        }
    }

    /// Why the game cannot be given to a network, if it cannot.
    pub fn lack(&self) -> Option<&'static str> {
        (self.action_count == 0)
            .then_some("the game has no arrays; give it a method `board` or `observation`")
    }

    fn own(game: &dyn State) -> Option<Self> {
        fn by<E: Encoding>(game: &dyn State) -> Option<Encoder> {
            Some(Encoder::of(E::new(game.typed()?)))
        }
        let encodings = [
            by::<ur::UrEncoding>,
            by::<backgammon::BackgammonEncoding>,
            by::<quoridor::QuoridorEncoding>,
            by::<sowing::OwareEncoding>,
            by::<sowing::AbapaEncoding>,
            by::<dominoes::DominoesEncoding>,
            by::<discs::ConnectFourEncoding>,
            by::<discs::OthelloEncoding>,
            by::<kalah::KalahEncoding>,
        ];
        encodings.iter().find_map(|encoder| encoder(game))
    }

    fn of<E: Encoding>(encoding: E) -> Self {
        Self {
            version: E::VERSION,
            observation_size: encoding.observation_size(),
            action_count: encoding.action_count(),
            encoding: Arc::new(encoding),
        }
    }

    /// The version of the layout. A released version never changes.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// How many values an observation has.
    pub fn observation_size(&self) -> usize {
        self.observation_size
    }

    /// How many actions there are, legal or not.
    pub fn action_count(&self) -> usize {
        self.action_count
    }

    /// Overwrites a row with what the seat sees, as values from 0 to 1.
    pub fn observe(&self, turn: &Turn, row: &mut [f32]) {
        assert_eq!(row.len(), self.observation_size);
        row.fill(0.0);
        self.encoding.observe(turn, row);
    }

    /// Overwrites a row with 1 for each legal action, and 0 for the others.
    pub fn mask(&self, turn: &Turn, row: &mut [i8]) {
        assert_eq!(row.len(), self.action_count);
        row.fill(0);
        self.encoding.mask(turn, row);
    }

    /// What an action leads to.
    pub fn act(&self, turn: &Turn, action: i64) -> Result<Step, IllegalAction> {
        let step = usize::try_from(action).ok();
        let step = step.and_then(|action| self.encoding.act(turn, action));
        step.ok_or_else(|| IllegalAction {
            action,
            legal: self.legal_actions(turn),
        })
    }

    /// Overwrites a list with each move's index beside each action that it takes.
    pub fn list_actions(&self, turn: &Turn, list: &mut Vec<(u32, u32)>) {
        list.clear();
        self.encoding.list_actions(turn, list);
    }

    /// The actions that the mask allows, in order.
    pub fn legal_actions(&self, turn: &Turn) -> Vec<usize> {
        let mut mask = vec![0; self.action_count];
        self.mask(turn, &mut mask);
        (0..mask.len()).filter(|&each| mask[each] == 1).collect()
    }

    /// What a seat sees, whether or not it is to move. With the general encoding, only the seat to
    /// move has a view.
    pub fn view(&self, game: &dyn State, seat: usize) -> Option<Vec<u8>> {
        if game.has_long_views() {
            return Some(game.long_view(seat, self.lack().is_none()));
        }
        if game.phase() == Phase::Move(seat) {
            return Some(game.view());
        }
        self.encoding.waiting_view(game, seat)
    }
}

impl fmt::Debug for Encoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder")
            .field("version", &self.version)
            .field("observation_size", &self.observation_size)
            .field("action_count", &self.action_count)
            .finish()
    }
}
