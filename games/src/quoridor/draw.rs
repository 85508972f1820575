//! Quoridor's board, for the terminal and for a page.

use super::text::COLOURS;
use super::{Cell, Kind, Quoridor};
use crate::{Game, Paint, Picture};

fn letter(column: u8) -> char {
    char::from(b'a' + column)
}

fn caption(game: &Quoridor, seat: usize) -> String {
    let (colour, goal, walls) = (
        COLOURS[seat],
        game.goal_row(seat) + 1,
        game.walls_left(seat),
    );
    format!(
        "seat {} ({colour}): to row {goal}, walls left: {walls}",
        seat + 1
    )
}

pub(super) fn terminal(game: &Quoridor) -> String {
    let size = usize::from(game.size());
    let centre = |cell: Cell| {
        let (column, row) = (usize::from(cell.column), usize::from(cell.row));
        (4 * column + 2, 2 * (size - row) - 1)
    };
    let line = |y: usize| {
        let pattern = [b"+   ", b"  . "][y % 2];
        pattern
            .iter()
            .cycle()
            .take(4 * size + 1)
            .map(|&byte| char::from(byte))
            .collect()
    };
    let mut canvas: Vec<Vec<char>> = (0..=2 * size).map(line).collect();
    for wall in game.walls().iter() {
        let (x, y) = centre(wall.cell());
        match wall.kind() {
            Kind::Horizontal => canvas[y + 1][x - 1..x + 6].fill('='),
            _ => canvas[y..y + 3]
                .iter_mut()
                .for_each(|line| line[x + 2] = '#'),
        }
    }
    for (seat, mark) in ['B', 'W'].into_iter().enumerate() {
        let (x, y) = centre(game.pawn(seat));
        canvas[y][x] = mark;
    }
    let letters = (0..game.size()).map(|column| format!("   {}", letter(column)));
    let mut lines = vec![
        caption(game, 0),
        format!("  {}", letters.collect::<String>()),
    ];
    for (y, line) in canvas.iter().enumerate() {
        let label = (y % 2 == 1).then(|| (size - y / 2).to_string());
        lines.push(format!(
            "{:>2} {}",
            label.unwrap_or_default(),
            String::from_iter(line)
        ));
    }
    lines.push(caption(game, 1));
    lines
        .iter()
        .flat_map(|line| [line.trim_end(), "\n"])
        .collect()
}

pub(super) fn picture(game: &Quoridor) -> Picture {
    const MARGIN: i32 = 30;
    const CAPTION: i32 = 40;
    let size = i32::from(game.size());
    let pitch = 540 / size;
    let (groove, span) = (pitch / 5, pitch * size);
    let side = pitch - groove;
    let corner = |cell: Cell| {
        let (column, row) = (i32::from(cell.column), i32::from(cell.row));
        (
            MARGIN + groove / 2 + pitch * column,
            CAPTION + groove / 2 + pitch * (size - 1 - row),
        )
    };
    let (width, height) = (span + 2 * MARGIN, span + 2 * CAPTION + 20);
    let mut picture = Picture::new(width, height);
    picture.name_side(Some(Paint::Dark), "black");
    picture.name_side(Some(Paint::Light), "white");
    for line in 0..game.size() {
        for column in 0..game.size() {
            picture.rect(corner(Cell::new(column, line)), (side, side), Paint::Cell);
        }
        let (x, y) = corner(Cell::new(line, line));
        let (letter, number) = (letter(line).to_string(), (line + 1).to_string());
        picture.text((x + side / 2, CAPTION + span + 8), 14, Paint::Dark, &letter);
        picture.text((MARGIN / 2, y + side / 2), 14, Paint::Dark, &number);
    }
    for legal in game.moves() {
        // A wall's spot is the groove beside the cell that names it, with some of the cells too.
        let ((x, y), edge) = (corner(legal.cell()), side - groove / 2);
        match legal.kind() {
            Kind::Horizontal => picture.name_spot((x, y + edge), (edge, 2 * groove), legal),
            Kind::Vertical => picture.name_spot((x + edge, y), (2 * groove, edge), legal),
            _ => picture.name_spot((x, y), (edge, edge), legal),
        }
    }
    for wall in game.walls().iter() {
        let ((x, y), length) = (corner(wall.cell()), pitch + side);
        match wall.kind() {
            Kind::Horizontal => picture.rect((x, y + side), (length, groove), Paint::Accent),
            _ => picture.rect((x + side, y), (groove, length), Paint::Accent),
        }
    }
    for (seat, paint) in [Paint::Dark, Paint::Light].into_iter().enumerate() {
        let (x, y) = corner(game.pawn(seat));
        picture.disc((x + side / 2, y + side / 2), side * 2 / 5, paint);
        let y = [CAPTION / 2, height - CAPTION / 2][seat];
        picture.text((width / 2, y), 16, Paint::Dark, &caption(game, seat));
    }
    picture
}
