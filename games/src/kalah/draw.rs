//! Kalah's board, for the terminal and for a page. Seat 1 is below with its store at the right,
//! and seeds go anticlockwise.

use super::Kalah;
use crate::sowing::draw::{heap, status};
use crate::{Game, Paint, Phase, Picture};

/// The distance between two pits on a page.
const PITCH: i32 = 96;

/// A seat's pits from left to right, each as its number and its seeds.
fn row(game: &Kalah, seat: usize) -> Vec<(u8, u8)> {
    let mut pits: Vec<_> = (1..=game.pit_count).zip(game.pits(seat)).collect();
    if seat == 1 {
        pits.reverse();
    }
    pits
}

pub(super) fn terminal(game: &Kalah) -> String {
    let line = |seat, cell: fn(u8, u8) -> String| {
        let cells = row(game, seat)
            .into_iter()
            .map(|(pit, seeds)| cell(pit, seeds));
        format!("     {}", cells.collect::<Vec<_>>().join(" "))
    };
    let numbers = |seat| {
        line(seat, |pit, _| format!(" {pit:2} "))
            .trim_end()
            .to_owned()
    };
    let pits = |seat| {
        let pits = line(seat, |_, seeds| format!("({seeds:2})"));
        format!("{pits}        {}", status(game, seat))
    };
    let ([right, left], gap) = (game.stores, " ".repeat(5 * game.pit_count() + 1));
    let stores = format!("[{left:2}]{gap}[{right:2}]");
    [numbers(1), pits(1), stores, pits(0), numbers(0)].join("\n") + "\n"
}

pub(super) fn picture(game: &Kalah) -> Picture {
    let width = PITCH * (i32::from(game.pit_count) + 2) + 24;
    // A wide board is shown smaller, so its text is larger, to be read on a phone.
    let text = (width / 30).max(22);
    let (to_pits, middle) = (50 + text, 100 + 7 * text / 2);
    let mut picture = Picture::new(width, 2 * middle);
    picture.name_side(None, "bottom row");
    picture.name_side(None, "top row");
    for (seat, outward) in [(0, 1), (1, -1)] {
        let y = middle + to_pits * outward;
        picture.text(
            (width / 2, y + (48 + 7 * text / 4) * outward),
            text,
            Paint::Dark,
            &status(game, seat),
        );
        for (x, (pit, seeds)) in (60 + PITCH..).step_by(PITCH as usize).zip(row(game, seat)) {
            picture.disc((x, y), 44, Paint::Cell);
            if game.phase() == Phase::Move(seat) {
                picture.name_spot((x - 46, y - 46), (92, 92), pit);
            }
            heap(&mut picture, (x, y), &[(Paint::Dark, seeds)]);
            picture.text(
                (x, y + (48 + text / 2) * outward),
                text,
                Paint::Accent,
                &pit.to_string(),
            );
            picture.text(
                (x, y - (46 + text / 2) * outward),
                text,
                Paint::Dark,
                &seeds.to_string(),
            );
        }
        let (x, store) = (width / 2 + (width / 2 - 60) * outward, game.stores[seat]);
        picture.rect(
            (x - 44, middle - to_pits - 44),
            (88, 2 * to_pits + 88),
            Paint::Cell,
        );
        heap(&mut picture, (x, middle), &[(Paint::Dark, store)]);
        picture.text(
            (x, middle + (to_pits + 10) * outward),
            text + 6,
            Paint::Dark,
            &store.to_string(),
        );
    }
    picture
}
