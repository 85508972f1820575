//! Kalah: plays the move that leaves its store furthest ahead.

use bot_api::games::kalah::Kalah;
use bot_api::{Decline, Game, Player, Setup, Turn};

#[derive(Clone)]
pub struct Hoarder;

impl Player<Kalah> for Hoarder {
    fn load(_: &mut Setup<Kalah>) -> Result<Self, Decline> {
        Ok(Hoarder)
    }

    fn choose(&mut self, turn: &mut Turn<Kalah>) -> usize {
        let (game, me) = (turn.game(), turn.seat());
        turn.best_by(|candidate| {
            let mut after = game;
            after.play(candidate);
            let result = after.outcome().map_or(0.5, |outcome| outcome.score(me));
            let lead = after.points(me) - after.points(1 - me);
            (result, lead)
        })
    }
}
