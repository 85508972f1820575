//! Backgammon: gains on the opponent, makes points and leaves few checkers open to a hit.

use bot_api::games::backgammon::{BAR, Backgammon, OFF};
use bot_api::{Decline, Game, Player, Setup, Turn};

#[derive(Clone)]
pub struct Builder;

/// What a point with two or more checkers is worth, in pips. The best ones hem the opponent in.
fn point_worth(point: usize) -> i32 {
    match point {
        4..=7 => 10,
        3 | 8 | 9 | 18..=21 => 6,
        _ => 2,
    }
}

/// With no more hits to come, the aim is to get home and bear off, wasting few pips.
fn race_worth(mine: &[u8; 26]) -> i32 {
    let outside = (1..).zip(&mine[7..]);
    let way_home = outside.map(|(pips, &count)| (pips + 2) * i32::from(count));
    10 * i32::from(mine[usize::from(OFF)]) - way_home.sum::<i32>()
}

fn contact_worth(game: &Backgammon, me: usize) -> i32 {
    let their_last = usize::from(BAR) - game.occupied(1 - me).ilog2() as usize;
    let worth = |point: usize| match game.checkers(me)[point] {
        // A lone checker risks more, the further it has come.
        1 if point > their_last => point as i32 / 3 - 10,
        0 | 1 => 0,
        _ => point_worth(point),
    };
    let lead = game.pips(1 - me) as i32 - game.pips(me) as i32;
    lead + (1..=24).map(worth).sum::<i32>()
}

impl Player<Backgammon> for Builder {
    fn load(_: &mut Setup<Backgammon>) -> Result<Self, Decline> {
        Ok(Builder)
    }

    fn choose(&mut self, turn: &mut Turn<Backgammon>) -> usize {
        let (game, me) = (turn.game(), turn.seat());
        turn.best_by(|candidate| {
            let mut after = game;
            after.play(candidate);
            if game.is_race() {
                race_worth(after.checkers(me))
            } else {
                contact_worth(&after, me)
            }
        })
    }
}
