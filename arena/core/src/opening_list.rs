//! Openings that the user has chosen: a line for each, with its moves or a position.

use std::sync::Arc;

use game_api::position::Position;
use games::Phase;
use serde::{Deserialize, Serialize};

use crate::line::{Line, parse_moves};

/// Each deal takes the next line, and after the last the first again. It is empty in most runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub struct OpeningList(Arc<[String]>);

impl From<Vec<String>> for OpeningList {
    fn from(lines: Vec<String>) -> Self {
        Self(lines.into())
    }
}

impl From<OpeningList> for Vec<String> {
    fn from(list: OpeningList) -> Self {
        list.0.to_vec()
    }
}

impl OpeningList {
    pub fn lines(&self) -> &[String] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn line_of(&self, deal: u64) -> Option<&str> {
        Some(&self.0[deal.checked_rem(self.0.len() as u64)? as usize])
    }
}

/// One line of such a list.
pub enum Opening {
    Moves(Line),
    Position(Position),
}

impl Opening {
    /// The error says why the line is neither moves nor a position.
    pub fn parse(start: &Position, text: &str) -> Result<Self, String> {
        let opening = match (parse_moves(start, text), start.position()) {
            (Ok(line), _) => Self::Moves(line),
            (Err(as_moves), None) => return Err(as_moves.to_string()),
            (Err(as_moves), Some(_)) => {
                Self::Position(start.with_position(text).map_err(|as_position| {
                    if start.info().has_chance {
                        as_position.to_string()
                    } else {
                        format!("as moves, {as_moves}; as a position, {}", as_position.rule)
                    }
                })?)
            }
        };
        let (Self::Moves(Line { game, .. }) | Self::Position(game)) = &opening;
        if game.phase() == Phase::Over {
            return Err("the game is over after it".to_owned());
        }
        Ok(opening)
    }
}
