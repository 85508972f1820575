//! The text of Othello's moves and positions. Errors are the rule that the text breaks.

use std::fmt::{self, Display};

use super::{Move, Othello, START};
use crate::{Game, discs};

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = char::from(b'a'.saturating_add(self.column));
        write!(f, "{letter}{}", u32::from(self.row) + 1)
    }
}

pub(super) fn parse_move(game: &Othello, text: &str) -> Result<Move, &'static str> {
    if game.is_over {
        return Err("the game is over");
    }
    let [letter @ b'a'..=b'h', number @ b'1'..=b'8'] = *text.trim().to_ascii_lowercase().as_bytes()
    else {
        return Err("a move is a square, from a1 to h8");
    };
    let (row, column) = (number - b'1', letter - b'a');
    let wanted = Move { row, column };
    if (game.discs[0] | game.discs[1]) & wanted.square() != 0 {
        Err("the square is taken")
    } else if game.legal & wanted.square() == 0 {
        Err("a move must turn over at least one disc")
    } else {
        Ok(wanted)
    }
}

pub(super) fn position(game: &Othello) -> String {
    let rows = game.view().cells;
    let rows = rows.map(|cells| discs::write_cells(cells.into_iter(), ""));
    format!("{}/{}", rows.join("/"), discs::SYMBOLS[game.mover() + 1])
}

pub(super) fn parse_position(text: &str) -> Result<Othello, String> {
    let read = discs::parse_cells(text)?;
    let (cells, &[mover @ 1..=2]) = read.split_at(read.len().min(64)) else {
        return Err("it takes 64 squares from a1 to h8, then `x` or `o` to move".to_owned());
    };
    let discs = [1, 2].map(|disc| {
        let squares = cells.iter().rev();
        squares.fold(0, |all, &cell| all << 1 | u64::from(cell == disc))
    });
    if (START[0] | START[1]) & !(discs[0] | discs[1]) != 0 {
        return Err("the four middle squares are never empty".to_owned());
    }
    Ok(Othello::at(discs, usize::from(mover) - 1))
}
