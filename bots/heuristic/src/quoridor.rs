//! Quoridor: plays the move that leaves it furthest ahead in the race.

use bot_api::games::quoridor::Quoridor;
use bot_api::{Decline, Game, Player, Setup, Turn};

#[derive(Clone)]
pub struct Runner;

impl Player<Quoridor> for Runner {
    fn load(_: &mut Setup<Quoridor>) -> Result<Self, Decline> {
        Ok(Runner)
    }

    fn choose(&mut self, turn: &mut Turn<Quoridor>) -> usize {
        let (game, me) = (turn.game(), turn.seat());
        // Pawn moves come first and so win ties: a wall must gain more than a step would.
        turn.best_by(|candidate| {
            let mut after = game;
            after.play(candidate);
            let lead = i64::from(after.distance(1 - me)) - i64::from(after.distance(me));
            (after.points(me), lead)
        })
    }
}
