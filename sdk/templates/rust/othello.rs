use bot_api::games::othello::{Move, Othello, View};

/// Likes the edges, and so the corners most.
///
/// `view.cells[row][column]` is 0 if empty, and otherwise 1 more than the seat that owns it. A move
/// is a `row` and a `column`, each from 0 to 7.
fn value(_view: &View, _seat: usize, candidate: Move) -> i32 {
    let is_edge = |line: u8| i32::from(line == 0 || line == 7);
    is_edge(candidate.row) + is_edge(candidate.column)
}
