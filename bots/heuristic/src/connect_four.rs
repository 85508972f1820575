//! Connect Four: wins if it can, leaves the opponent no win, and otherwise plays near the middle.

use std::cmp::Reverse;

use bot_api::games::connect_four::ConnectFour;
use bot_api::{Decline, Game, Player, Setup, Turn};

#[derive(Clone)]
pub struct Blocker;

impl Player<ConnectFour> for Blocker {
    fn load(_: &mut Setup<ConnectFour>) -> Result<Self, Decline> {
        Ok(Blocker)
    }

    fn choose(&mut self, turn: &mut Turn<ConnectFour>) -> usize {
        let (game, me) = (turn.game(), turn.seat());
        turn.best_by(|candidate| {
            let mut after = game;
            after.play(candidate);
            let is_safe = after.winning_cells(1 - me) & after.landings() == 0;
            let off_centre = (2 * usize::from(candidate.column) + 1).abs_diff(game.columns());
            (after.points(me), is_safe, Reverse(off_centre))
        })
    }
}
