//! A bot for oware-abapa. It plays the move with the highest `value`.

use bot_api::{Decline, Player, Setup, Turn};

use bot_api::games::oware_abapa::{Move, OwareAbapa, View};

/// Aims its last seed at an opponent's pit of one or two, which captures.
///
/// `view.pits` counts the seeds in each of the 12 pits, in the order of sowing. Seat 0 owns pits 0
/// to 5, and `view.points` is what each seat has taken. A move is the `pit` to sow.
fn value(view: &View, seat: usize, candidate: Move) -> i32 {
    let pit = usize::from(candidate.pit);
    let seeds = usize::from(view.pits[pit]);
    let last = (pit + seeds) % 12;
    i32::from(seeds < 12 && last / 6 != seat && matches!(view.pits[last], 1 | 2))
}

/// Each game is played by its own clone of this, so fields can remember things between moves.
#[derive(Clone)]
struct Bot;

impl Player<OwareAbapa> for Bot {
    /// Runs once. Read options here, as in `setup.number("depth", 1..=9)?`.
    fn load(_setup: &mut Setup<OwareAbapa>) -> Result<Self, Decline> {
        Ok(Bot)
    }

    /// Returns an index into `turn.moves()`, which holds two or more legal moves.
    /// `turn.game()` gives a game to try moves on, and `turn.rng()` randomness that repeats.
    fn choose(&mut self, turn: &mut Turn<OwareAbapa>) -> usize {
        let (view, seat) = (turn.view(), turn.seat());
        turn.best_by(|candidate| value(view, seat, candidate))
    }
}

bot_api::export!(OwareAbapa => Bot);
