//! What decides a game apart from its bots, and the steps that it takes.

use std::borrow::Cow;

use game_api::position::{Move, Position};
use games::Chance;

use crate::deal::Deals;
use crate::opening_list::{Opening, OpeningList};
use crate::openings::{self, Openings};

/// One thing that happens in a game.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Chance { seat: usize, chance: Chance },
    Move { seat: usize, played: Move },
    Pass { seat: usize },
}

impl Step {
    /// Takes this step in the game that it is of.
    pub fn take(self, game: &mut Position) {
        match self {
            Self::Chance { chance, .. } => game.resolve(chance),
            Self::Move { played, .. } => game.play(played),
            Self::Pass { .. } => game.pass(),
        }
    }
}

/// What decides a game, apart from the bots.
#[derive(Clone)]
pub struct Rules {
    /// The game at its start.
    pub start: Position,
    pub deals: Deals,
    pub opening_moves: u32,
    pub openings: Openings,
    /// The first moves of the opening, in place of those that the deal picks. They count only with
    /// [`Openings::Any`].
    pub given: Vec<Move>,
    /// With any, each deal has its own start and opening, which [`of_deal`](Self::of_deal) gives.
    pub list: OpeningList,
}

impl Rules {
    /// The rules of a new run with this seed, and nothing else said.
    pub fn usual(start: Position, seed: &str) -> Self {
        Self {
            opening_moves: openings::usual_length(&start),
            openings: Openings::usual(&start),
            ..Self::without_opening(start, seed)
        }
    }

    /// Rules by which the bots make every move.
    pub fn without_opening(start: Position, seed: &str) -> Self {
        Self {
            start,
            deals: Deals::new(seed),
            opening_moves: 0,
            openings: Openings::Any,
            given: Vec::new(),
            list: OpeningList::default(),
        }
    }

    /// The rules with one deal's own start and opening. A line that this game cannot read counts as
    /// none, so that no record of it fits.
    pub fn of_deal(&self, deal: u64) -> Cow<'_, Self> {
        let Some(line) = self.list.line_of(deal) else {
            return Cow::Borrowed(self);
        };
        let mut rules = Self {
            list: OpeningList::default(),
            ..self.clone()
        };
        match Opening::parse(&self.start, line) {
            Ok(Opening::Moves(line)) => {
                (rules.opening_moves, rules.given) = (line.turns, line.moves)
            }
            Ok(Opening::Position(position)) => rules.start = position,
            Err(_) => {}
        }
        Cow::Owned(rules)
    }
}
