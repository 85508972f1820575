//! A bot for ur. It plays the move with the highest `value`.

use bot_api::{Decline, Player, Setup, Turn};

use bot_api::games::ur::{Move, Ur, View, is_shared};

/// Captures if it can, and otherwise moves its leading token.
///
/// A place is -1 for waiting, a tile from 0 to 13, or 14 for home. `view.mine` and `view.theirs`
/// hold the places of the tokens, and `view.roll` is the roll. A move takes a `token` `from` one
/// place `to` another. Both sides share tiles 4 to 11. The rosettes 3, 7 and 13 give another roll.
fn value(view: &View, _seat: usize, candidate: Move) -> i32 {
    let captures = is_shared(candidate.to) && view.theirs.contains(&candidate.to);
    20 * i32::from(captures) + i32::from(candidate.to)
}

/// Each game is played by its own clone of this, so fields can remember things between moves.
#[derive(Clone)]
struct Bot;

impl Player<Ur> for Bot {
    /// Runs once. Read options here, as in `setup.number("depth", 1..=9)?`.
    fn load(_setup: &mut Setup<Ur>) -> Result<Self, Decline> {
        Ok(Bot)
    }

    /// Returns an index into `turn.moves()`, which holds two or more legal moves.
    /// `turn.game()` gives a game to try moves on, and `turn.rng()` randomness that repeats.
    fn choose(&mut self, turn: &mut Turn<Ur>) -> usize {
        let (view, seat) = (turn.view(), turn.seat());
        turn.best_by(|candidate| value(view, seat, candidate))
    }
}

bot_api::export!(Ur => Bot);
