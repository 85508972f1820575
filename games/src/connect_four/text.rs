//! The text of Connect Four's moves and positions. Errors are the rule that the text breaks.

use std::fmt::{self, Display};

use super::{ConnectFour, Move, lines};
use crate::{Game, Phase, discs};

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", u32::from(self.column) + 1)
    }
}

pub(super) fn parse_move(game: &ConnectFour, text: &str) -> Result<Move, String> {
    if game.phase() == Phase::Over {
        return Err("the game is over".to_owned());
    }
    let column = match text.trim().parse::<u8>() {
        Ok(number) if (1..=game.columns).contains(&number) => number - 1,
        _ => return Err(format!("the columns are 1 to {}", game.columns)),
    };
    if game.open_columns >> column & 1 == 0 {
        return Err(format!("column {} is full", column + 1));
    }
    Ok(Move { column })
}

/// The board's rows from the top, with a separator between cells.
pub(super) fn rows(game: &ConnectFour, separator: &str) -> Vec<String> {
    let columns = &game.view().cells[..game.columns()];
    let row = |row: usize| discs::write_cells(columns.iter().map(|cells| cells[row]), separator);
    (0..game.rows()).rev().map(row).collect()
}

pub(super) fn parse_position(rules: &ConnectFour, text: &str) -> Result<ConnectFour, String> {
    let (columns, rows) = (rules.columns(), rules.rows());
    let read = text.split('/').map(discs::parse_cells);
    let read = read.collect::<Result<Vec<_>, _>>()?;
    if read.len() != rows || read.iter().any(|row| row.len() != columns) {
        return Err(format!(
            "it takes {rows} rows of {columns} cells, from the top, with `/` between rows"
        ));
    }
    let mut discs = [0u128; 2];
    for (row, cells) in read.iter().rev().enumerate() {
        for (column, &cell) in cells.iter().enumerate().filter(|(_, cell)| **cell != 0) {
            if row > 0 && read[rows - row][column] == 0 {
                return Err(format!("a disc in column {} has none under it", column + 1));
            }
            discs[usize::from(cell) - 1] |= 1 << (8 * column + row);
        }
    }
    let [first, second] = discs.map(u128::count_ones);
    if first != second && first != second + 1 {
        return Err("`x` moves first, so it has as many discs as `o`, or one more".to_owned());
    }
    let game = ConnectFour::with_discs(rules.columns, rules.rows, discs);
    if lines::has_four(discs[game.mover()]) {
        return Err("a disc was played after the game was won".to_owned());
    }
    Ok(game)
}
