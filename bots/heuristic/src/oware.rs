//! Both Owares: captures what it can, and otherwise keeps its seeds on its own side.

use bot_api::games::{oware::Oware, oware_abapa::OwareAbapa};
use bot_api::{Decline, Game, Player, Setup, Turn};

#[derive(Clone)]
pub struct Harvester;

/// The move with the best result if it ends the game, then the best lead, then the fullest side.
fn best_harvest<G: Game>(turn: &mut Turn<G>, side: fn(&G, usize) -> u8) -> usize {
    let (game, me) = (turn.game(), turn.seat());
    let mut after = game.clone();
    turn.best_by(|candidate| {
        after.clone_from(&game);
        after.play(candidate);
        let result = after.outcome().map_or(0.5, |outcome| outcome.score(me));
        let lead = after.points(me) - after.points(1 - me);
        (result, lead, side(&after, me))
    })
}

impl Player<Oware> for Harvester {
    fn load(_: &mut Setup<Oware>) -> Result<Self, Decline> {
        Ok(Harvester)
    }

    fn choose(&mut self, turn: &mut Turn<Oware>) -> usize {
        best_harvest(turn, Oware::side)
    }
}

impl Player<OwareAbapa> for Harvester {
    fn load(_: &mut Setup<OwareAbapa>) -> Result<Self, Decline> {
        Ok(Harvester)
    }

    fn choose(&mut self, turn: &mut Turn<OwareAbapa>) -> usize {
        best_harvest(turn, OwareAbapa::side)
    }
}
