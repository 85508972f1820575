//! Connect Four: wins if it can, and otherwise plays at random among the moves that leave the
//! opponent no win.

use bot_api::games::connect_four::ConnectFour;
use bot_api::{Decline, Game, Player, Random, Setup, Turn};

#[derive(Clone)]
pub struct Blocker;

impl Player<ConnectFour> for Blocker {
    fn load(_: &mut Setup<ConnectFour>) -> Result<Self, Decline> {
        Ok(Blocker)
    }

    fn choose(&mut self, turn: &mut Turn<ConnectFour>) -> usize {
        let (game, me) = (turn.game(), turn.seat());
        let mut rng = turn.rng().clone();
        let best = turn.best_by(|candidate| {
            let mut after = game;
            after.play(candidate);
            let is_safe = after.winning_cells(1 - me) & after.landings() == 0;
            (after.points(me), is_safe, rng.bits(32))
        });
        *turn.rng() = rng;
        best
    }
}
