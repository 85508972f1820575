//! Dominoes: plays its heaviest tile, to be left with few pips if the game is blocked.

use bot_api::games::dominoes::Dominoes;
use bot_api::{Decline, Player, Setup, Turn};

#[derive(Clone)]
pub struct Heaviest;

impl Player<Dominoes> for Heaviest {
    fn load(_: &mut Setup<Dominoes>) -> Result<Self, Decline> {
        Ok(Heaviest)
    }

    fn choose(&mut self, turn: &mut Turn<Dominoes>) -> usize {
        turn.best_by(|candidate| candidate.low + candidate.high)
    }
}
