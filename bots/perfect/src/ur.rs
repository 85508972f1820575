//! Ur, from the table that `arena solve ur` builds.

use std::sync::Arc;

use bot_api::games::ur::{Move, Ur};
use bot_api::{Decline, Game, Player, Setup, Turn};
use solver::{TableError, UrTable};

#[derive(Clone)]
pub struct FromTable(Arc<UrTable>);

impl FromTable {
    fn win_chance(&self, mut game: Ur, candidate: Move) -> f64 {
        let me = game.mover();
        game.play(candidate);
        self.0.win_chance(&game, me)
    }
}

impl Player<Ur> for FromTable {
    fn load(setup: &mut Setup<Ur>) -> Result<Self, Decline> {
        match UrTable::open(&solver::data_folder()?, setup.game().pieces()) {
            Ok(table) => Ok(Self(Arc::new(table))),
            Err(missing @ TableError::Missing { .. }) => Err(Decline::sit_out(missing.to_string())),
            Err(error) => Err(error.into()),
        }
    }

    fn choose(&mut self, turn: &mut Turn<Ur>) -> usize {
        let game = turn.game();
        turn.best_by(|candidate| self.win_chance(game, candidate))
    }

    fn win_chances(&mut self, turn: &mut Turn<Ur>) -> Option<Vec<f64>> {
        let (game, moves) = (turn.game(), turn.moves().iter());
        Some(moves.map(|&legal| self.win_chance(game, legal)).collect())
    }
}
