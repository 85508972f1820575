//! The backgammon board, for the terminal and for a page.

use super::{BAR, Backgammon, OFF, Stage};
use crate::{Paint, Picture};

const LETTERS: [char; 2] = ['O', 'X'];
/// How many checkers of a pile are drawn. In a higher pile, the last shows the count.
const PILE: u8 = 5;

/// The seat that holds one of `viewer`'s points, and its number of checkers there.
fn pile(game: &Backgammon, viewer: usize, point: u8) -> (usize, u8) {
    match game.checkers(viewer)[usize::from(point)] {
        0 => (viewer ^ 1, game.sides[viewer ^ 1].count(BAR - point)),
        count => (viewer, count),
    }
}

/// A line across twelve points, with `edge` at its ends and at the bar.
fn line(points: [u8; 12], edge: char, cell: impl Fn(u8) -> String) -> String {
    let cells = points.map(|point| format!("{:>3}", cell(point)));
    let (left, right) = (cells[..6].concat(), cells[6..].concat());
    format!("{edge}{left} {edge}{right} {edge}")
}

/// Half of the board, from its numbers to the middle.
fn half(game: &Backgammon, viewer: usize, points: [u8; 12]) -> Vec<String> {
    let cell = |point, height| match pile(game, viewer, point) {
        (_, 0) if height == 1 => ".".to_owned(),
        (_, count) if count < height => String::new(),
        (_, count) if count > PILE && height == PILE => count.to_string(),
        (seat, _) => LETTERS[seat].to_string(),
    };
    let mut lines = vec![
        line(points, ' ', |point| point.to_string()),
        format!("+{0}+{0}+", "-".repeat(19)),
    ];
    lines.extend((1..=PILE).map(|height| line(points, '|', |point| cell(point, height))));
    lines
}

pub(super) fn terminal(game: &Backgammon, viewer: usize) -> String {
    let note = |seat: usize| {
        let (side, pips) = (&game.sides[seat], game.pips(seat));
        let (number, letter) = (seat + 1, LETTERS[seat]);
        let (bar, off) = (side.count(BAR), side.count(OFF));
        format!("  seat {number} ({letter}): {bar} on the bar, {off} off, {pips} pips")
    };
    let mut top = half(game, viewer, std::array::from_fn(|i| 13 + i as u8));
    let mut bottom = half(game, viewer, std::array::from_fn(|i| 12 - i as u8));
    top[2] += &note(viewer ^ 1);
    bottom[2] += &note(viewer);
    bottom[3] += &format!("  {} moves from 24 to 1", LETTERS[viewer]);
    let mut middle = line([0; 12], '|', |_| String::new());
    if let Some([larger, smaller]) = game.dice() {
        middle += &format!("  {} to play {larger}-{smaller}", LETTERS[game.mover()]);
    }
    let lines = top.iter().chain([&middle]).chain(bottom.iter().rev());
    lines.map(|line| format!("{}\n", line.trim_end())).collect()
}

const PITCH: i32 = 40;
const RADIUS: i32 = 16;
const HEIGHT: i32 = 430;
const MARGIN: i32 = 26;
const BAR_X: i32 = 270;
const TRAY_X: i32 = 565;
/// Each seat's checkers, and the text on them.
const INKS: [(Paint, Paint); 2] = [(Paint::Light, Paint::Dark), (Paint::Dark, Paint::Light)];

/// The middle of the base of one of seat 1's points, and the sign of the way to its tip.
fn base(point: u8) -> (i32, i32, i32) {
    let (column, y, inward) = match i32::from(point) {
        point @ 13.. => (point - 13, MARGIN, 1),
        point => (12 - point, HEIGHT - MARGIN, -1),
    };
    (30 + PITCH * (column + column / 6), y, inward)
}

fn draw_pile(picture: &mut Picture, (x, y, inward): (i32, i32, i32), seat: usize, count: u8) {
    let (paint, ink) = INKS[seat];
    let centre = |height: u8| (x, y + inward * RADIUS * (2 * i32::from(height) - 1));
    for height in 1..=count.min(PILE) {
        picture.disc(centre(height), RADIUS, paint);
    }
    if count > PILE {
        picture.text(centre(PILE), RADIUS, ink, &count.to_string());
    }
}

pub(super) fn picture(game: &Backgammon) -> Picture {
    let mut picture = Picture::new(600, HEIGHT);
    picture.name_side(Some(Paint::Light), "white");
    picture.name_side(Some(Paint::Dark), "black");
    let depth = HEIGHT - 2 * MARGIN;
    picture.rect((10, MARGIN), (13 * PITCH, depth), Paint::Cell);
    for x in [BAR_X, TRAY_X] {
        picture.rect((x - PITCH / 2, MARGIN), (PITCH, depth), Paint::Accent);
    }
    // A page shows a board with the move that led to it, whose text has its player's numbers.
    let has_moved = matches!(game.stage, Stage::Roll | Stage::Over);
    let numbered_for = game.mover() ^ usize::from(has_moved);
    picture.name_spot((BAR_X - PITCH / 2, MARGIN), (PITCH, depth), "bar/");
    for point in 1..BAR {
        let (x, y, inward) = base(point);
        let paint = [Paint::Board, Paint::Accent][usize::from(point % 2)];
        picture.polygon(&[(x - 19, y), (x + 19, y), (x, y + inward * 165)], paint);
        let number = [point, BAR - point][numbered_for].to_string();
        picture.text((x, y - inward * 13), 13, Paint::Dark, &number);
        let corner = (x - PITCH / 2, y.min(y + inward * 170));
        picture.name_spot(corner, (PITCH, 170), format_args!("{number}/"));
        let (seat, count) = pile(game, 0, point);
        draw_pile(&mut picture, (x, y, inward), seat, count);
    }
    for (seat, side) in game.sides.iter().enumerate() {
        let (_, y, inward) = base([1, 24][seat]);
        draw_pile(&mut picture, (TRAY_X, y, inward), seat, side.count(OFF));
        picture.text((TRAY_X, y - inward * 13), 13, Paint::Dark, "off");
        // A hit checker waits beside the half of the board that it must enter.
        let bar = (BAR_X, HEIGHT / 2 + inward * RADIUS, inward);
        draw_pile(&mut picture, bar, seat, side.count(BAR));
    }
    let (paint, ink) = INKS[game.mover()];
    for (x, die) in [390, 430]
        .into_iter()
        .zip(game.dice().into_iter().flatten())
    {
        picture.rect((x - 17, HEIGHT / 2 - 17), (34, 34), Paint::Accent);
        picture.rect((x - 16, HEIGHT / 2 - 16), (32, 32), paint);
        picture.text((x, HEIGHT / 2), 22, ink, &die.to_string());
    }
    picture
}
