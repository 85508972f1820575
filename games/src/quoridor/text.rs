//! Reading a move, and saying which rule it breaks.

use super::{Cell, Kind, Move, Quoridor, pawn};

pub(super) const COLOURS: [&str; 2] = ["black", "white"];

pub(super) fn parse_move(game: &Quoridor, text: &str) -> Result<Move, String> {
    let wanted = read(text, game.size())?;
    match wanted.kind() {
        Kind::Pawn => check_pawn(game, wanted),
        Kind::Horizontal | Kind::Vertical => check_wall(game, wanted),
    }?;
    Ok(wanted)
}

fn read(text: &str, size: u8) -> Result<Move, String> {
    const FORM: &str = "write a cell such as e8, or a wall such as a3h or b4v";
    let text = text
        .split_whitespace()
        .collect::<String>()
        .to_ascii_lowercase();
    let (kind, cell) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(cell), _) => (Kind::Horizontal, cell),
        (_, Some(cell)) => (Kind::Vertical, cell),
        _ => (Kind::Pawn, &*text),
    };
    let &[letter @ b'a'..=b'z', ref digits @ ..] = cell.as_bytes() else {
        return Err(FORM.into());
    };
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        return Err(FORM.into());
    }
    let (column, last) = (letter - b'a', Cell::new(size - 1, size - 1));
    match cell[1..].parse::<u8>() {
        Ok(row) if column < size && (1..=size).contains(&row) => {
            Ok(Move::new(kind, Cell::new(column, row - 1)))
        }
        _ => Err(format!(
            "{cell} is off the board, which runs from a1 to {last}"
        )),
    }
}

fn check_pawn(game: &Quoridor, wanted: Move) -> Result<(), String> {
    let mut room = [wanted; pawn::MOST_MOVES];
    let count = pawn::write_moves(game, &mut room);
    if room[..count].contains(&wanted) {
        return Ok(());
    }
    let (from, other, to) = (
        game.pawn(game.mover()),
        game.pawn(game.mover() ^ 1),
        wanted.cell(),
    );
    let gap = |a: Cell, b: Cell| a.column.abs_diff(b.column) + a.row.abs_diff(b.row);
    let rule = match gap(from, to) {
        0 => "the pawn must leave its cell",
        _ if to == other => "the other pawn is on that cell",
        1 => "a wall is in the way",
        2 if gap(from, other) == 1 && gap(other, to) == 1 => {
            "a jump cannot cross a wall, and turns aside only if it cannot go straight"
        }
        _ => "a pawn moves one cell up, down or sideways, unless it jumps the other pawn",
    };
    let legal: Vec<String> = room[..count].iter().map(Move::to_string).collect();
    let (colour, legal) = (COLOURS[game.mover()], legal.join(", "));
    Err(format!("{rule}; {colour} can go from {from} to {legal}"))
}

fn check_wall(game: &Quoridor, wall: Move) -> Result<(), String> {
    let (cell, size) = (wall.cell(), game.size());
    if game.walls_left(game.mover()) == 0 {
        return Err(format!("{} has no walls left", COLOURS[game.mover()]));
    }
    if cell.row == 0 || cell.column == size - 1 {
        let last = Cell::new(size - 2, size - 1);
        return Err(format!(
            "a wall is named by the top left of the four cells around it, from a2 to {last}"
        ));
    }
    let (crossing, (columns, rows)) = match wall.kind() {
        Kind::Horizontal => (Kind::Vertical, (1, 0)),
        _ => (Kind::Horizontal, (0, 1)),
    };
    let clashes = [
        (wall, "there is already a wall at"),
        (Move::new(crossing, cell), "it would cross"),
        (wall.shifted(columns, rows), "it would overlap"),
        (wall.shifted(-columns, -rows), "it would overlap"),
    ];
    if let Some((other, rule)) = clashes.iter().find(|clash| game.walls().contains(clash.0)) {
        return Err(format!("{rule} {other}"));
    }
    let mut after = *game;
    after.view.walls.insert(wall);
    let route = |seat| after.distance_to_row(after.pawn(seat), after.goal_row(seat));
    match (0..2).find(|&seat| route(seat).is_none()) {
        Some(seat) => Err(format!(
            "it would leave {} no route to its goal row",
            COLOURS[seat]
        )),
        None => Ok(()),
    }
}
