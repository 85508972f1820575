use bot_api::games::quoridor::{Kind, Move, Quoridor, View};

/// Steps towards its goal, and places no walls. It cannot yet find its way round one.
///
/// `view.pawns` and `view.walls_left` are by seat, and `view.walls` holds the walls on the board.
/// Seat 0 heads for row 0, and seat 1 for row `view.size - 1`. A move has a `kind()` and a
/// `cell()`. `turn.game().distance(seat)` counts the steps that a seat needs.
fn value(view: &View, seat: usize, candidate: Move) -> i32 {
    let goal = if seat == 0 { 0 } else { view.size - 1 };
    match candidate.kind() {
        Kind::Pawn => -i32::from(candidate.cell().row.abs_diff(goal)),
        Kind::Horizontal | Kind::Vertical => -100,
    }
}
