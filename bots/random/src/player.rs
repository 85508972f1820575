//! Plays a uniformly chosen legal move.

use bot_api::{Decline, Game, Player, Random, Setup, Turn};

#[derive(Clone)]
pub struct RandomBot;

impl<G: Game> Player<G> for RandomBot {
    fn load(_: &mut Setup<G>) -> Result<Self, Decline> {
        Ok(RandomBot)
    }

    fn choose(&mut self, turn: &mut Turn<G>) -> usize {
        let count = turn.moves().len();
        turn.rng().below(count)
    }
}
