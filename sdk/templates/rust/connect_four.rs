use bot_api::games::connect_four::{ConnectFour, Move, View};

/// Plays near the middle, and likes to build on a disc of its own.
///
/// `view.cells[column][row]` is 0 if empty, and otherwise 1 more than the seat that owns it. Row 0
/// is at the bottom. A move is the `column` to drop a disc into.
fn value(view: &View, seat: usize, candidate: Move) -> i32 {
    let cells = view.cells[usize::from(candidate.column)];
    let top = cells.into_iter().rfind(|&cell| cell != 0);
    let off_centre = (2 * i32::from(candidate.column) + 1 - i32::from(view.columns)).abs();
    5 * i32::from(top == Some(seat as u8 + 1)) - off_centre
}
