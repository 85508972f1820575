//! Ur: plays the move that leaves its tokens furthest ahead of the opponent's.

use bot_api::games::ur::Ur;
use bot_api::{Decline, Game, Player, Setup, Turn};

#[derive(Clone)]
pub struct Racer;

/// A token is worth its place, doubled on the two rosettes that guard the shared row.
fn progress(game: &Ur, seat: usize) -> i32 {
    let worth = |place: i8| i32::from(place) * if matches!(place, 3 | 7) { 2 } else { 1 };
    game.tokens(seat).into_iter().map(worth).sum()
}

impl Player<Ur> for Racer {
    fn load(_: &mut Setup<Ur>) -> Result<Self, Decline> {
        Ok(Racer)
    }

    fn choose(&mut self, turn: &mut Turn<Ur>) -> usize {
        let (game, me) = (turn.game(), turn.seat());
        turn.best_by(|candidate| {
            let mut after = game;
            after.play(candidate);
            // Ties go to the most advanced token.
            (
                progress(&after, me) - progress(&after, 1 - me),
                candidate.from,
            )
        })
    }
}
