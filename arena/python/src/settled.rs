//! A position with its legal moves, once every forced pass is made.

use std::ops::Deref;

use game_api::position::{Move, Position};
use games::{Chance, Phase, Rng};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// After this many rolls and passes in a row, nobody will ever move. Only a position that was set
/// up by hand can be so, and it is left waiting for a roll.
const MAX_STEPS_WITHOUT_MOVE: usize = 100_000;

/// What takes a game from one position to the next.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// A legal move.
    Play {
        /// The move's code, which stays the same from one release to the next.
        code: u32,
        /// Whether the dice are then rolled, until a seat can move.
        roll: bool,
    },
    /// One result of a roll or a draw.
    Resolve(u16),
    /// The dice, until a seat can move.
    Roll,
    /// What the seat to move cannot see is drawn anew from this seed, and so are the dice.
    Sample(u64),
}

/// A position that never changes.
pub struct Settled {
    game: Position,
    moves: Vec<Move>,
}

impl Deref for Settled {
    type Target = Position;

    fn deref(&self) -> &Position {
        &self.game
    }
}

/// Makes every forced pass, and rolls the dice if they are given. `has_moves` is asked at each turn.
pub fn settle(
    game: &mut Position,
    mut dice: Option<&mut Rng>,
    mut has_moves: impl FnMut(&Position) -> bool,
) {
    for _ in 0..MAX_STEPS_WITHOUT_MOVE {
        match (game.phase(), dice.as_deref_mut()) {
            (Phase::Chance(_), Some(dice)) => {
                let chance = game.sample_chance(dice);
                game.resolve(chance);
                if !matches!(game.phase(), Phase::Move(_)) {
                    continue;
                }
            }
            (Phase::Chance(_), None) | (Phase::Over, _) => break,
            (Phase::Move(_), _) => {}
        }
        if has_moves(game) {
            break;
        }
        game.pass();
    }
}

impl Settled {
    /// After it has been [settled](settle).
    pub fn new(mut game: Position, dice: Option<&mut Rng>) -> Self {
        let mut moves = Vec::new();
        settle(&mut game, dice, |game| {
            moves = game.moves();
            !moves.is_empty()
        });
        Self { game, moves }
    }

    /// The seat that moves, or takes the roll or draw.
    pub fn seat(&self) -> Option<usize> {
        match self.game.phase() {
            Phase::Move(seat) => Some(seat),
            Phase::Chance(dice_seat) => Some(self.game.chance_taker(dice_seat)),
            Phase::Over => None,
        }
    }

    /// The legal moves.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The index of the legal move that a text names.
    pub fn index_of(&self, text: &str) -> Result<usize> {
        let wanted = self.game.parse_move(text)?;
        let index = self.moves.iter().position(|&legal| legal == wanted);
        index.ok_or_else(|| Error::Value(format!("`{text}` is not among the legal moves")))
    }

    /// Each possible result of the roll or draw, with its probability; none if none is due.
    pub fn chances(&self) -> Vec<(Chance, f64)> {
        match self.game.phase() {
            Phase::Chance(_) => self.game.chances(),
            _ => Vec::new(),
        }
    }

    /// The next position, or `None` if the event cannot happen here.
    pub fn after_event(&self, event: Event, dice: &mut Rng) -> Option<Self> {
        let mut game = self.game.clone();
        let rolls = match event {
            Event::Play { code, roll } => {
                game.play(
                    *self
                        .moves
                        .iter()
                        .find(|&&legal| self.encode(legal) == code)?,
                );
                roll
            }
            Event::Resolve(number) => {
                let mut possible = self.chances().into_iter();
                game.resolve(possible.find(|(chance, _)| chance.0 == number)?.0);
                false
            }
            Event::Roll => true,
            Event::Sample(seed) => {
                let Phase::Move(seat) = game.phase() else {
                    return None;
                };
                *dice = Rng::from_number(seed);
                // A game that shares its history hides nothing.
                if !game.info().shares_history {
                    game = game.guess(&game.view(), seat, &[], dice);
                }
                false
            }
        };
        Some(Self::new(game, rolls.then_some(dice)))
    }
}
