//! Plays the first legal move.

use bot_api::{Decline, Game, Player, Setup, Turn};

#[derive(Clone)]
pub struct Simple;

impl<G: Game> Player<G> for Simple {
    fn load(_: &mut Setup<G>) -> Result<Self, Decline> {
        Ok(Simple)
    }

    fn choose(&mut self, _: &mut Turn<G>) -> usize {
        0
    }
}
