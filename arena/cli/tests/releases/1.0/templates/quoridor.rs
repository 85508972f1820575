//! A bot for quoridor. It plays the move with the highest `value`.

use bot_api::{Decline, Player, Setup, Turn};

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

/// Each game is played by its own clone of this, so fields can remember things between moves.
#[derive(Clone)]
struct Bot;

impl Player<Quoridor> for Bot {
    /// Runs once. Read options here, as in `setup.number("depth", 1..=9)?`.
    fn load(_setup: &mut Setup<Quoridor>) -> Result<Self, Decline> {
        Ok(Bot)
    }

    /// Returns an index into `turn.moves()`, which holds two or more legal moves.
    /// `turn.game()` gives a game to try moves on, and `turn.rng()` randomness that repeats.
    fn choose(&mut self, turn: &mut Turn<Quoridor>) -> usize {
        let (view, seat) = (turn.view(), turn.seat());
        turn.best_by(|candidate| value(view, seat, candidate))
    }
}

bot_api::export!(Quoridor => Bot);
