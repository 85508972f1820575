//! A ring of pits, for the terminal and for a page. Seat 1 is below, and seeds go anticlockwise.

use super::{RING, ROW};
use crate::{Game, Paint, Phase, Picture};

/// A seat's pits, from left to right.
fn pits(seat: usize) -> [usize; ROW] {
    std::array::from_fn(|column| [column, RING - 1 - column][seat])
}

pub(crate) fn status(game: &impl Game, seat: usize) -> String {
    let moves = game.phase() == Phase::Move(seat);
    let turn = if moves { ", to move" } else { "" };
    format!("seat {}: {} taken{turn}", seat + 1, game.points(seat))
}

/// The board as text, with each pit's content as `label` gives it.
pub(crate) fn terminal(game: &impl Game, label: impl Fn(usize) -> String) -> String {
    let width = (0..RING).map(|pit| label(pit).len()).fold(2, usize::max);
    let numbers = |seat| {
        let cells = pits(seat).map(|pit| format!(" {:^width$} ", pit + 1));
        cells.join(" ").trim_end().to_owned()
    };
    let row = |seat| {
        let cells = pits(seat).map(|pit| format!("({:^width$})", label(pit)));
        format!("{}   {}", cells.join(" "), status(game, seat))
    };
    [numbers(1), row(1), row(0), numbers(0)].join("\n") + "\n"
}

/// The board as shapes, with each pit's seeds as `seeds` counts them by colour.
pub(crate) fn picture<const COLOURS: usize>(
    game: &impl Game,
    seeds: impl Fn(usize) -> [(Paint, u8); COLOURS],
) -> Picture {
    let mut picture = Picture::new(600, 340);
    picture.name_side(None, "bottom row");
    picture.name_side(None, "top row");
    for seat in 0..2 {
        let outward = [1, -1][seat];
        let y = 170 + 68 * outward;
        picture.text(
            (300, y + 83 * outward),
            16,
            Paint::Dark,
            &status(game, seat),
        );
        for (x, pit) in (60..).step_by(96).zip(pits(seat)) {
            picture.disc((x, y), 44, Paint::Cell);
            let number = (pit + 1).to_string();
            picture.name_spot((x - 46, y - 46), (92, 92), &number);
            picture.text((x, y + 56 * outward), 13, Paint::Accent, &number);
            heap(&mut picture, (x, y), &seeds(pit));
            tally(&mut picture, (x, y - 55 * outward), &seeds(pit));
        }
    }
    picture
}

/// Lays a pit's seeds out as a sunflower does, which packs any number evenly.
pub(crate) fn heap(picture: &mut Picture, (x, y): (i32, i32), seeds: &[(Paint, u8)]) {
    const GOLDEN_ANGLE: f64 = 2.399_963;
    let total: u8 = seeds.iter().map(|&(_, count)| count).sum();
    let pitch = (36.0 / f64::from(total.max(1)).sqrt()).min(8.0);
    let each = seeds.iter().rev();
    let each = each.flat_map(|&(paint, count)| (0..count).map(move |_| paint));
    for (index, paint) in (0..).map(f64::from).zip(each) {
        let (distance, angle) = (pitch * (index + 0.5).sqrt(), GOLDEN_ANGLE * index);
        let (right, down) = (distance * angle.cos(), distance * angle.sin());
        let centre = (x + right.round() as i32, y + down.round() as i32);
        picture.disc(centre, (0.8 * pitch) as i32, paint);
    }
}

/// Writes a pit's counts in their colours. Gold ones are left to the heap, where they stand out.
fn tally(picture: &mut Picture, (x, y): (i32, i32), seeds: &[(Paint, u8)]) {
    let plain: Vec<_> = seeds.iter().filter(|seed| seed.0 != Paint::Gold).collect();
    let left = x - 13 * (plain.len() as i32 - 1);
    for (x, (paint, count)) in (left..).step_by(26).zip(plain) {
        picture.text((x, y), 15, *paint, &count.to_string());
    }
}
