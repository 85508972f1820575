//! A bot for backgammon. It plays the move with the highest `value`.

use bot_api::{Decline, Player, Setup, Turn};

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

/// Each game is played by its own clone of this, so fields can remember things between moves.
#[derive(Clone)]
struct Bot;

impl Player<Backgammon> for Bot {
    /// Runs once. Read options here, as in `setup.number("depth", 1..=9)?`.
    fn load(_setup: &mut Setup<Backgammon>) -> Result<Self, Decline> {
        Ok(Bot)
    }

    /// Returns an index into `turn.moves()`, which holds two or more legal moves.
    /// `turn.game()` gives a game to try moves on, and `turn.rng()` randomness that repeats.
    fn choose(&mut self, turn: &mut Turn<Backgammon>) -> usize {
        let (view, seat) = (turn.view(), turn.seat());
        turn.best_by(|candidate| value(view, seat, candidate))
    }
}

bot_api::export!(Backgammon => Bot);
