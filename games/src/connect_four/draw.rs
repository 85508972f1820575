//! Connect Four's board, for the terminal and for a page.

use super::{ConnectFour, text};
use crate::discs::SYMBOLS;
use crate::{Game, Paint, Phase, Picture};

/// The width and height of a cell on a page.
const CELL: i32 = 64;
const MARGIN: i32 = 12;

fn status(game: &ConnectFour, seat: usize, discs: impl std::fmt::Display) -> String {
    let state = match game.phase() {
        Phase::Move(mover) if mover == seat => ", to move",
        _ if game.points(seat) > 0 => ", four in a line",
        _ => "",
    };
    format!("seat {} ({discs}){state}", seat + 1)
}

pub(super) fn terminal(game: &ConnectFour) -> String {
    let mut lines = text::rows(game, "  ");
    for (seat, line) in lines.iter_mut().take(2).enumerate() {
        *line += &format!("    {}", status(game, seat, SYMBOLS[seat + 1]));
    }
    let numbers = (1..=game.columns()).map(|number| format!("{number:<3}"));
    lines.push(numbers.collect::<String>().trim_end().to_owned());
    lines.join("\n") + "\n"
}

pub(super) fn picture(game: &ConnectFour) -> Picture {
    let (width, height) = (CELL * i32::from(game.columns), CELL * i32::from(game.rows));
    let mut picture = Picture::new(width + 2 * MARGIN, height + 2 * MARGIN + 76);
    picture.name_side(Some(Paint::Red), "red");
    picture.name_side(Some(Paint::Gold), "yellow");
    picture.rect((MARGIN, MARGIN), (width, height), Paint::Accent);
    let bottom = MARGIN + height;
    for (column, cells) in (0..game.columns.into()).zip(game.view().cells) {
        let x = MARGIN + CELL * column + CELL / 2;
        for (row, cell) in (0..game.rows.into()).zip(cells) {
            let paint = [Paint::Cell, Paint::Red, Paint::Gold][usize::from(cell)];
            picture.disc((x, bottom - CELL * row - CELL / 2), CELL / 2 - 6, paint);
        }
        picture.text((x, bottom + 16), 20, Paint::Dark, &(column + 1).to_string());
        picture.name_spot((x - CELL / 2, MARGIN), (CELL, height + 28), column + 1);
    }
    for (seat, colour, y) in [(0, "red", 44), (1, "yellow", 68)] {
        let centre = (MARGIN + width / 2, bottom + y);
        picture.text(centre, 18, Paint::Dark, &status(game, seat, colour));
    }
    picture
}
