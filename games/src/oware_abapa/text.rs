//! The text of classic Oware's moves. Errors are the rule that the text breaks.

use std::fmt::{self, Display};

use super::{Move, OwareAbapa};
use crate::{Game, Phase, sowing};

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", u32::from(self.pit) + 1)
    }
}

pub(super) fn parse_move(game: &OwareAbapa, text: &str) -> Result<Move, String> {
    let Phase::Move(mover) = game.phase() else {
        return Err("the game is over".to_owned());
    };
    let pit = sowing::parse_pit(text.trim(), mover)?;
    let wanted = Move { pit };
    if game.is_legal(wanted) {
        Ok(wanted)
    } else if game.pits()[usize::from(pit)] == 0 {
        Err(format!("pit {wanted} is empty"))
    } else {
        Err("the opponent's row is empty, so a move must reach it".to_owned())
    }
}
