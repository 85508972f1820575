//! A bot for oware. It plays the move with the highest `value`.

use bot_api::{Decline, Player, Setup, Turn};

use bot_api::games::oware::{Move, Oware, View};

/// Sows the pit nearest to the opponent's row, with the colour that it has more of first.
///
/// `view.red`, `view.black` and `view.special` count the seeds in each of the 12 pits. Seat 0 owns
/// pits 0 to 5, and `view.points` is what each seat has taken. A move has a `pit`, the `colour`
/// that falls first (0 red, 1 black, or 2 to place a special seed), and the `place` at which the
/// pit's special seeds fall.
fn value(view: &View, _seat: usize, candidate: Move) -> i32 {
    let pit = usize::from(candidate.pit);
    let larger = u8::from(view.black[pit] > view.red[pit]);
    2 * i32::from(candidate.pit) + i32::from(candidate.colour == larger)
}

/// Each game is played by its own clone of this, so fields can remember things between moves.
#[derive(Clone)]
struct Bot;

impl Player<Oware> for Bot {
    /// Runs once. Read options here, as in `setup.number("depth", 1..=9)?`.
    fn load(_setup: &mut Setup<Oware>) -> Result<Self, Decline> {
        Ok(Bot)
    }

    /// Returns an index into `turn.moves()`, which holds two or more legal moves.
    /// `turn.game()` gives a game to try moves on, and `turn.rng()` randomness that repeats.
    fn choose(&mut self, turn: &mut Turn<Oware>) -> usize {
        let (view, seat) = (turn.view(), turn.seat());
        turn.best_by(|candidate| value(view, seat, candidate))
    }
}

bot_api::export!(Oware => Bot);
