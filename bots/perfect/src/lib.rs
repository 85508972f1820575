//! Plays Ur perfectly, from the table that `arena solve ur` builds.

use std::sync::Arc;

use bot_api::games::ur::Ur;
use bot_api::{Decline, Game, Player, Setup, Turn};
use solver::UrTable;

#[derive(Clone)]
struct Perfect(Arc<UrTable>);

impl Player<Ur> for Perfect {
    fn load(setup: &mut Setup<Ur>) -> Result<Self, Decline> {
        let table = UrTable::open(&solver::data_folder()?, setup.game().pieces())?;
        Ok(Self(Arc::new(table)))
    }

    fn choose(&mut self, turn: &mut Turn<Ur>) -> usize {
        let (game, me) = (turn.game(), turn.seat());
        turn.best_by(|candidate| {
            let mut after = game;
            after.play(candidate);
            self.0.win_chance(&after, me)
        })
    }
}

bot_api::export!(Ur => Perfect);
