//! What has happened in a game since a seat last heard of it. Only bots that ask for it are told.

use game_api::position::State;
use games::Chance;
use serde::{Deserialize, Serialize};

use arena_core::end::End;
use arena_core::rules::Step;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct News {
    pub events: Vec<Event>,
    /// Set once the game is over.
    pub result: Option<GameOver>,
}

impl News {
    pub fn is_empty(&self) -> bool {
        self.events.is_empty() && self.result.is_none()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EventKind {
    Move,
    Pass,
    Chance,
}

/// One step of a game, as one seat may know it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Event {
    pub kind: EventKind,
    pub seat: usize,
    pub text: String,
    /// The bytes of the game's move; empty for other kinds.
    pub played: Vec<u8>,
    /// That move's fields as JSON, in a game whose rules a seat does not have.
    pub fields: Option<String>,
    /// What was rolled or drawn, unless it is hidden.
    pub chance: Option<u16>,
}

impl Event {
    /// What `viewer` sees of a step that is about to be taken in `game`.
    pub fn seen(game: &dyn State, step: Step, viewer: usize) -> Self {
        let plain = |kind, seat, text| Self {
            kind,
            seat,
            text,
            played: Vec::new(),
            fields: None,
            chance: None,
        };
        match step {
            Step::Pass { seat } => plain(EventKind::Pass, seat, "pass".to_owned()),
            Step::Move { seat, played } => Self {
                played: game.pack(&[played]),
                fields: game.has_long_views().then(|| game.move_json(played)),
                ..plain(EventKind::Move, seat, game.move_text(played))
            },
            Step::Chance { seat, chance } => {
                let text = game.describe_chance(chance, Some(viewer));
                // A result is public if the viewer is told all that an onlooker would be.
                let is_known = text == game.describe_chance(chance, None);
                let Chance(number) = chance;
                Self {
                    chance: is_known.then_some(number),
                    ..plain(EventKind::Chance, game.chance_taker(seat), text)
                }
            }
        }
    }
}

/// How a game ended. The lists are by seat.
#[derive(Debug, Serialize, Deserialize)]
pub struct GameOver {
    pub scores: Vec<f64>,
    pub points: Vec<i32>,
    pub ending: String,
}

impl GameOver {
    /// `None` for a game that goes on.
    pub fn of(game: &dyn State) -> Option<Self> {
        let (outcome, seats) = (game.outcome()?, 0..game.seats());
        Some(Self {
            scores: seats.clone().map(|seat| outcome.score(seat)).collect(),
            points: seats.map(|seat| game.points(seat)).collect(),
            ending: End::Rule(outcome.ending).name().to_owned(),
        })
    }
}
