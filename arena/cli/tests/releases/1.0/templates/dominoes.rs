//! A bot for dominoes. It plays the move with the highest `value`.

use bot_api::{Decline, Player, Setup, Turn};

use bot_api::games::dominoes::{Dominoes, Move, View};

/// Plays a heavy tile, and likes one whose numbers it holds more of.
///
/// `view.tiles()` is its hand, and `view.turns()` all that has happened. `view.ends` are the
/// numbers at the ends of the line, and `view.sizes` counts each seat's tiles. A move lays the tile
/// `low`-`high` at an `end`: 0 for left, 1 for right.
fn value(view: &View, _seat: usize, candidate: Move) -> i32 {
    let (low, high) = (candidate.low, candidate.high);
    let hand = view.tiles().iter().map(|tile| tile.halves());
    let alike = hand.filter(|tile| tile.contains(&low) || tile.contains(&high));
    i32::from(low + high) + alike.count() as i32
}

/// Each game is played by its own clone of this, so fields can remember things between moves.
#[derive(Clone)]
struct Bot;

impl Player<Dominoes> for Bot {
    /// Runs once. Read options here, as in `setup.number("depth", 1..=9)?`.
    fn load(_setup: &mut Setup<Dominoes>) -> Result<Self, Decline> {
        Ok(Bot)
    }

    /// Returns an index into `turn.moves()`, which holds two or more legal moves.
    /// `turn.game()` gives a game to try moves on, and `turn.rng()` randomness that repeats.
    fn choose(&mut self, turn: &mut Turn<Dominoes>) -> usize {
        let (view, seat) = (turn.view(), turn.seat());
        turn.best_by(|candidate| value(view, seat, candidate))
    }
}

bot_api::export!(Dominoes => Bot);
