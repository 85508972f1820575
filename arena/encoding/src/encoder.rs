//! One type for the encoding of any game.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use bytemuck::Zeroable;
use games::{Game, Phase};
use thiserror::Error;

use crate::encoding::{Encoding, Row, Step, Turn, TypedTurn};
use crate::{backgammon, discs, dominoes, general, kalah, quoridor, sowing, ur};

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

/// An [`Encoding`] without its game's types.
trait AnyEncoding: Send + Sync {
    fn observe(&self, turn: &Turn, row: &mut [f32]);
    fn mask(&self, turn: &Turn, row: &mut [i8]);
    fn act(&self, turn: &Turn, action: usize) -> Option<Step>;
    fn write_waiting_view(&self, game: &dyn Any, seat: usize, out: &mut [u8]) -> Option<()>;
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

    fn write_waiting_view(&self, game: &dyn Any, seat: usize, out: &mut [u8]) -> Option<()> {
        let view = E::waiting_view(game.downcast_ref()?, seat)?;
        out.copy_from_slice(bytemuck::bytes_of(&view));
        Some(())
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
    pub fn new<G: Game>(game: &G) -> Self {
        Self::own(game).unwrap_or_else(|| Self::of(general::General::new(game)))
    }

    fn own(game: &dyn Any) -> Option<Self> {
        fn by<E: Encoding>(game: &dyn Any) -> Option<Encoder> {
            Some(Encoder::of(E::new(game.downcast_ref()?)))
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

    /// The actions that the mask allows, in order.
    pub fn legal_actions(&self, turn: &Turn) -> Vec<usize> {
        let mut mask = vec![0; self.action_count];
        self.mask(turn, &mut mask);
        (0..mask.len()).filter(|&each| mask[each] == 1).collect()
    }

    /// What a seat sees, whether or not it is to move. With the general encoding, only the seat to
    /// move has a view.
    pub fn view<G: Game>(&self, game: &G, seat: usize) -> Option<G::View> {
        if game.phase() == Phase::Move(seat) {
            return Some(game.view());
        }
        let mut view = G::View::zeroed();
        let bytes = bytemuck::bytes_of_mut(&mut view);
        self.encoding.write_waiting_view(game, seat, bytes)?;
        Some(view)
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
