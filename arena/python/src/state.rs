//! A game in progress, which is cheap to copy and can be taken back.

use std::sync::Arc;

use arena_encoding::{Encoder, Step, Turn};
use game_api::position::{Move, Position};
use games::{Phase, Rng};
use serde::{Deserialize, Serialize};

use crate::error::in_game;
use crate::rules::Rules;
use crate::settled::{Event, Settled};
use crate::{Error, Result};

/// The version of [`State::save`]'s text.
const FORMAT: u32 = 1;

/// Where a state's game begins.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    /// At the beginning of the game.
    Beginning,
    /// At the position that this text names.
    Position(String),
    /// At a bot's turn, given as the bytes of the game's own types.
    View {
        /// The bot's seat.
        seat: usize,
        /// What it sees.
        view: Vec<u8>,
        /// Every move so far, in the games that share them.
        history: Vec<u8>,
    },
}

/// All that is needed to make a state's first position again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    /// The game.
    pub rules: Rules,
    /// Decides the dice, and what a view hides.
    pub seed: u64,
    /// The first position.
    pub start: Start,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    format: u32,
    origin: Origin,
    events: Vec<Event>,
}

/// What all positions of a game share.
struct Shared {
    origin: Origin,
    encoder: Encoder,
}

/// A position, and the way to it. Copies of a state share their nodes.
struct Node {
    shared: Arc<Shared>,
    position: Settled,
    dice: Rng,
    came_from: Option<(Event, Arc<Node>)>,
}

impl Drop for Node {
    /// Without this loop, a long game would overflow the stack.
    fn drop(&mut self) {
        let mut earlier = self.came_from.take();
        while let Some(mut node) = earlier.and_then(|(_, node)| Arc::into_inner(node)) {
            earlier = node.came_from.take();
        }
    }
}

/// A game in progress. Forced passes are made for it, so it is over, or waits for a roll, or has a
/// legal move.
#[derive(Clone)]
pub struct State(Arc<Node>);

fn first_position(origin: &Origin, dice: &mut Rng) -> Result<Position> {
    let game = origin.rules.start()?;
    match &origin.start {
        Start::Beginning => Ok(game),
        Start::Position(text) => Ok(game.with_position(text)?),
        Start::View {
            seat,
            view,
            history,
        } => {
            let fits = history.len().is_multiple_of(game.move_size())
                && view.len() == game.info().view_size;
            if !fits || *seat >= game.seats() {
                let message =
                    "the `arena` module and the `arena` command are of different releases";
                return Err(Error::value(message));
            }
            Ok(game.guess(view, *seat, &game.unpack(history), dice))
        }
    }
}

impl State {
    /// A game whose dice are rolled until a seat can move.
    pub fn new(origin: Origin) -> Result<Self> {
        let mut dice = Rng::from_number(origin.seed);
        let (encoder, position) = in_game(|| {
            let game = first_position(&origin, &mut dice)?;
            Ok((Encoder::new(&*game), Settled::new(game, Some(&mut dice))))
        })?;
        Ok(Self(Arc::new(Node {
            shared: Arc::new(Shared { origin, encoder }),
            position,
            dice,
            came_from: None,
        })))
    }

    /// The name of the game.
    pub fn game(&self) -> &str {
        &self.0.shared.origin.rules.game
    }

    /// The game and its options.
    pub fn rules(&self) -> &Rules {
        &self.0.shared.origin.rules
    }

    /// Whether the other is of the same game, with the same options.
    pub fn has_the_rules_of(&self, other: &Self) -> bool {
        let [mine, theirs] = [self, other].map(|state| state.position().options());
        self.game() == other.game() && mine.iter().eq(theirs.iter())
    }

    /// Every move since the game's start or its set position, if the game shares them.
    pub fn history(&self) -> Vec<Move> {
        if !self.position().info().shares_history {
            return Vec::new();
        }
        let (mut moves, mut node) = (Vec::new(), &self.0);
        while let Some((event, earlier)) = &node.came_from {
            if let Event::Play { code, .. } = event {
                moves.extend(earlier.position.decode(*code));
            }
            node = earlier;
        }
        if let Start::View { history, .. } = &self.0.shared.origin.start {
            moves.extend(self.position().unpack(history).into_iter().rev());
        }
        moves.reverse();
        moves
    }

    /// The game's encoding.
    pub fn encoder(&self) -> &Encoder {
        &self.0.shared.encoder
    }

    /// The present position.
    pub fn position(&self) -> &Settled {
        &self.0.position
    }

    /// Whether this is a copy of the other, and neither has changed since.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The seat to move, or why there is none.
    pub fn mover(&self) -> Result<usize> {
        match self.position().phase() {
            Phase::Move(seat) => Ok(seat),
            Phase::Over => Err(Error::value("the game is over")),
            Phase::Chance(_) => Err(Error::value(
                "the game waits for a roll or a draw; call `roll` or `resolve` first",
            )),
        }
    }

    /// The state after an event.
    pub fn after(&self, event: Event) -> Result<Self> {
        let mut dice = self.0.dice.clone();
        let position = in_game(|| Ok(self.position().after_event(event, &mut dice)))?;
        let position =
            position.ok_or_else(|| Error::Value(format!("{event:?} cannot happen here")))?;
        Ok(Self(Arc::new(Node {
            shared: self.0.shared.clone(),
            position,
            dice,
            came_from: Some((event, self.0.clone())),
        })))
    }

    /// The state before the last move, roll or chosen result.
    pub fn before(&self) -> Result<Self> {
        match &self.0.came_from {
            // What lies before a sample would show the hands that it replaced.
            None | Some((Event::Sample(_), _)) => Err(Error::value("there is nothing to undo")),
            Some((_, node)) => Ok(Self(node.clone())),
        }
    }

    /// A seat that the caller named, or else the one that moves or rolls.
    pub fn seat_or_mover(&self, seat: Option<i64>) -> Result<usize> {
        let seats = self.position().seats();
        let Some(seat) = seat else {
            let seat = self.position().seat();
            return seat.ok_or_else(|| Error::value("the game is over, so name a seat"));
        };
        let known = usize::try_from(seat).ok().filter(|&seat| seat < seats);
        known.ok_or_else(|| no_such_seat(seat, seats))
    }

    /// The bytes of what a seat sees, if the game's encoding can tell.
    pub fn view(&self, seat: usize) -> Option<Vec<u8>> {
        self.encoder().view(&***self.position(), seat)
    }

    fn ensure_arrays(&self) -> Result<()> {
        self.encoder()
            .lack()
            .map_or(Ok(()), |lack| Err(Error::value(lack)))
    }

    /// The error for a seat that has no view now.
    pub fn no_view(&self) -> Error {
        let game = self.game();
        Error::Value(format!("in {game}, only the seat to move has a view"))
    }

    /// Calls `read` on a seat's turn after some actions, with the move that they complete, if any.
    pub fn with_turn<T>(
        &self,
        seat: usize,
        actions: &[i64],
        read: impl FnOnce(&Turn, Option<usize>) -> T,
    ) -> Result<T> {
        self.ensure_arrays()?;
        let view = in_game(|| Ok(self.view(seat)))?;
        let view = view.ok_or_else(|| self.no_view())?;
        let is_mover = self.position().phase() == Phase::Move(seat);
        let moves = self.position().pack(self.position().moves());
        let start = Turn {
            seat,
            view: &view,
            moves: if is_mover { &moves } else { &[] },
            actions: &[],
        };
        let (mut taken, mut completed) = (Vec::new(), None);
        for &action in actions {
            if completed.is_some() {
                let message = format!("the move is complete before action {action} of {actions:?}");
                return Err(Error::Value(message));
            }
            let actions = &taken;
            match self.encoder().act(&Turn { actions, ..start }, action)? {
                Step::Move(index) => completed = Some(index),
                Step::More => taken.push(action as u32),
            }
        }
        let actions = &taken;
        Ok(read(&Turn { actions, ..start }, completed))
    }

    /// Writes a row for each legal move: the mover's observation once that move is made.
    pub fn write_afterstates(&self, rows: &mut [f32]) -> Result<()> {
        self.ensure_arrays()?;
        let (seat, encoder) = (self.mover()?, self.encoder());
        let rows = rows.chunks_exact_mut(encoder.observation_size());
        for (&legal, row) in self.position().moves().iter().zip(rows) {
            let view = encoder.view(&*self.position().after(legal), seat);
            let turn = Turn {
                seat,
                view: &view.ok_or_else(|| self.no_view())?,
                moves: &[],
                actions: &[],
            };
            encoder.observe(&turn, row);
        }
        Ok(())
    }

    /// The state as text, with all that led to it.
    pub fn save(&self) -> String {
        let steps = std::iter::successors(self.0.came_from.as_ref(), |(_, node)| {
            node.came_from.as_ref()
        });
        let mut events: Vec<Event> = steps.map(|&(event, _)| event).collect();
        events.reverse();
        let saved = Saved {
            format: FORMAT,
            origin: self.0.shared.origin.clone(),
            events,
        };
        serde_json::to_string(&saved).expect("a saved state is plain data")
    }

    /// The state that [`save`](Self::save) wrote.
    pub fn load(text: &str) -> Result<Self> {
        let saved = serde_json::from_str::<Saved>(text).ok();
        let saved = saved
            .filter(|saved| saved.format == FORMAT)
            .ok_or_else(|| {
                Error::value("this pickled state is damaged, or from a newer release of the arena")
            })?;
        let mut events = saved.events.into_iter();
        events.try_fold(Self::new(saved.origin)?, |state, event| state.after(event))
    }
}

pub(crate) fn no_such_seat(seat: i64, seats: usize) -> Error {
    let last = seats - 1;
    Error::Value(format!(
        "there is no seat {seat}; the seats are 0 to {last}"
    ))
}
