//! Othello's board, for the terminal and for a page.

use super::Othello;
use crate::{Game, Paint, Phase, Picture, discs};

/// The width and height of a square on a page.
const SQUARE: i32 = 56;
const MARGIN: i32 = 32;

fn status(game: &Othello, seat: usize, colour: &str) -> String {
    let moves = game.phase() == Phase::Move(seat);
    let turn = if moves { ", to move" } else { "" };
    format!("seat {} ({colour}): {}{turn}", seat + 1, game.points(seat))
}

pub(super) fn terminal(game: &Othello) -> String {
    let mut text = "  a b c d e f g h\n".to_owned();
    for (row, cells) in game.view().cells.into_iter().enumerate() {
        text += &format!("{} {}", row + 1, discs::write_cells(cells.into_iter(), " "));
        if let Some(colour) = ["black, x", "white, o"].get(row) {
            text += &format!("    {}", status(game, row, colour));
        }
        text.push('\n');
    }
    text
}

pub(super) fn picture(game: &Othello) -> Picture {
    let side = 8 * SQUARE + 2 * MARGIN;
    let mut picture = Picture::new(side, side + 8);
    picture.name_side(Some(Paint::Dark), "black");
    picture.name_side(Some(Paint::Light), "white");
    let middle = |index: i32| MARGIN + SQUARE * index + SQUARE / 2;
    for (index, letter) in (0..).zip('a'..='h') {
        picture.text((middle(index), 16), 20, Paint::Dark, &letter.to_string());
        picture.text(
            (16, middle(index)),
            20,
            Paint::Dark,
            &(index + 1).to_string(),
        );
    }
    for (row, cells) in (0..).zip(game.view().cells) {
        for ((x, letter), cell) in (0..).map(middle).zip('a'..).zip(cells) {
            let y = middle(row);
            let corner = (x - SQUARE / 2 + 1, y - SQUARE / 2 + 1);
            picture.rect(corner, (SQUARE - 2, SQUARE - 2), Paint::Accent);
            let name = format!("{letter}{}", row + 1);
            picture.name_spot(corner, (SQUARE - 2, SQUARE - 2), name);
            if let Some(paint) = [None, Some(Paint::Dark), Some(Paint::Light)][usize::from(cell)] {
                picture.disc((x, y), SQUARE / 2 - 5, paint);
            }
        }
    }
    for (seat, colour, x) in [(0, "black", side / 4), (1, "white", side * 3 / 4)] {
        picture.text((x, side - 12), 18, Paint::Dark, &status(game, seat, colour));
    }
    picture
}
