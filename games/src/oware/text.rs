//! The text of two-colour Oware's moves and pits. Errors are the rule that the text breaks.

use std::fmt::{self, Display};

use super::check::Breach;
use super::{Move, Oware};
use crate::{Game, Phase, sowing};

/// The letter of each colour, by its number.
const LETTERS: [char; 3] = ['R', 'B', 'S'];

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = LETTERS.get(usize::from(self.colour)).unwrap_or(&'?');
        write!(f, "{}{letter}", u32::from(self.pit) + 1)?;
        match self.place {
            0 => Ok(()),
            place => write!(f, "{place}"),
        }
    }
}

pub(super) fn parse_move(game: &Oware, text: &str) -> Result<Move, String> {
    let Phase::Move(mover) = game.phase() else {
        return Err(Breach::Over.to_string());
    };
    let text = text
        .split_whitespace()
        .collect::<String>()
        .to_ascii_uppercase();
    let mut colours = (0..).zip(LETTERS);
    let parts = colours.find_map(|(colour, letter)| Some((colour, text.split_once(letter)?)));
    let (colour, (pit, place)) = parts
        .filter(|(_, (pit, place))| [pit, place].map(|part| is_digits(part)) == [true; 2])
        .ok_or("write a pit, a colour and any special seed's place, such as 4S, 10B or 3R2")?;
    let place = match place {
        "" => 0,
        // No pit has this many places, so the check names the right ones.
        digits => digits.parse().ok().filter(|&n| n != 0).unwrap_or(u8::MAX),
    };
    let wanted = Move::new(sowing::parse_pit(pit, mover)?, colour, place);
    game.check(wanted).map_err(|breach| breach.to_string())?;
    Ok(wanted)
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A pit's seeds, such as `2R 4B 1S`.
pub(super) fn pit(game: &Oware, pit: usize) -> String {
    let counts = [game.red()[pit], game.black()[pit], game.special()[pit]];
    let present = counts.iter().zip(LETTERS).filter(|(count, _)| **count != 0);
    let parts: Vec<_> = present.map(|(n, letter)| format!("{n}{letter}")).collect();
    parts.join(" ")
}
