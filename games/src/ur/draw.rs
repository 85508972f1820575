//! Ur's board, for the terminal and for a page.

use super::{HOME, Ur, WAITING, is_rosette, is_shared};
use crate::{Paint, Picture};

/// The column and row of a seat's tile.
fn square(seat: usize, tile: i8) -> (usize, usize) {
    let column = match tile {
        0..=3 => 3 - tile,
        4..=11 => tile - 4,
        _ => 19 - tile,
    };
    (column as usize, if is_shared(tile) { 1 } else { 2 * seat })
}

/// A seat's tokens as their numbers, from 1, and places.
fn numbered(game: &Ur, seat: usize) -> impl Iterator<Item = (i32, i8)> {
    (1..).zip(game.tokens(seat)).take(game.pieces())
}

pub(super) fn terminal(game: &Ur) -> String {
    let mut cells: [[String; 8]; 3] = Default::default();
    let mut put = |seat, tile, label: String| {
        let (column, row) = square(seat, tile);
        cells[row][column] = match is_rosette(tile) {
            true => format!("<{label:>2}>"),
            false => format!("[{label:>2}]"),
        };
    };
    for (seat, tile) in (0..2).flat_map(|seat| (0..HOME).map(move |tile| (seat, tile))) {
        put(seat, tile, tile.to_string());
    }
    for (seat, letter) in ['W', 'B'].into_iter().enumerate() {
        for (number, tile) in numbered(game, seat).filter(|(_, place)| (0..HOME).contains(place)) {
            put(seat, tile, format!("{letter}{number}"));
        }
    }
    let reserve = |seat, colour| {
        let count = |at| numbered(game, seat).filter(|&(_, p)| p == at).count();
        let (waiting, home) = (count(WAITING), count(HOME));
        format!(
            "   seat {} ({colour}): {waiting} waiting, {home} home",
            seat + 1
        )
    };
    let roll = game.roll().map(|roll| format!("   roll: {roll}"));
    let notes = [reserve(0, 'W'), roll.unwrap_or_default(), reserve(1, 'B')];
    let line = |(row, note): (&[String; 8], String)| {
        let row = row.each_ref().map(|cell| format!("{cell:4}"));
        format!("{}{note}\n", row.join(" "))
    };
    cells.iter().zip(notes).map(line).collect()
}

pub(super) fn picture(game: &Ur) -> Picture {
    const PITCH: i32 = 70;
    let centre = |seat, tile| {
        let (column, row) = square(seat, tile);
        (55 + PITCH * column as i32, 105 + PITCH * row as i32)
    };
    let mut picture = Picture::new(600, 350);
    picture.name_side(Some(Paint::Light), "white");
    picture.name_side(Some(Paint::Dark), "black");
    for seat in 0..2 {
        for tile in (0..HOME).filter(|&tile| seat == 0 || !is_shared(tile)) {
            let (x, y) = centre(seat, tile);
            picture.rect((x - 33, y - 33), (66, 66), Paint::Cell);
            if is_rosette(tile) {
                let corners = [(x - 30, y), (x, y - 30), (x + 30, y), (x, y + 30)];
                picture.polygon(&corners, Paint::Gold);
            }
            picture.text((x - 23, y - 24), 11, Paint::Accent, &tile.to_string());
        }
    }
    let inks = [(Paint::Light, Paint::Dark), (Paint::Dark, Paint::Light)];
    for (seat, (paint, ink)) in inks.into_iter().enumerate() {
        let edge = [36, 314][seat];
        picture.text((262, edge), 13, Paint::Dark, "waiting");
        picture.text((338, edge), 13, Paint::Dark, "home");
        for (number, place) in numbered(game, seat) {
            let (at, radius) = match place {
                WAITING => ((6 + 30 * number, edge), 14),
                HOME => ((354 + 30 * number, edge), 14),
                tile => (centre(seat, tile), 22),
            };
            picture.disc(at, radius, paint);
            picture.text(at, radius, ink, &number.to_string());
            if seat == game.mover() {
                let side = if radius > 14 { 66 } else { 30 };
                let corner = (at.0 - side / 2, at.1 - 33);
                picture.name_spot(corner, (side, 66), format_args!("{number}:"));
            }
        }
    }
    if let Some(roll) = game.roll() {
        let (x, y) = (370, [105, 245][game.mover()]);
        picture.text((x, y), 26, Paint::Dark, &format!("roll {roll}"));
    }
    picture
}
