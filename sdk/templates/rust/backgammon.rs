use bot_api::games::backgammon::{Backgammon, Move, View};

/// Hits what it can, and leaves few of its checkers alone on a point.
///
/// `view.board[1]` to `[24]` are the points. Its own checkers count up and head for point 1; the
/// opponent's count down. `[25]` is its bar, and `view.dice` the roll. A move is a whole turn: up
/// to four steps, each `from` a point `to` another, or to 0 to bear off.
fn value(view: &View, _seat: usize, candidate: Move) -> i32 {
    let mut board = view.board;
    for step in candidate.steps() {
        let (from, to) = (usize::from(step.from), usize::from(step.to));
        board[from] -= 1;
        board[to] = board[to].max(0) + 1;
    }
    let alone = board[1..=24].iter().filter(|&&count| count == 1).count();
    2 * candidate.hits.count_ones() as i32 - alone as i32
}
