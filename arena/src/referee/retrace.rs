//! Plays a recorded game again, with no bots.

use games::{Game, MoveList, Phase};

use super::{Rules, Step};
use crate::deal::Cup;
use crate::end::End;
use crate::run::Entry;

/// A record whose moves or result the rules do not give.
#[derive(Debug, thiserror::Error)]
#[error("the record does not fit the rules and the seed, at turn {0}")]
pub struct Misfit(u32);

/// Shows `visit` each step with the game just before it, and gives the game as it ended. A
/// forfeited game ends where the fault came.
pub fn retrace<G: Game>(
    rules: &Rules<G>,
    deal: u64,
    entry: &Entry,
    mut visit: impl FnMut(&G, Step<G>),
) -> Result<G, Misfit> {
    let mut game = rules.start.clone();
    let mut cups = vec![Cup::EMPTY; game.seats()];
    let (mut codes, mut moves) = (entry.codes(G::CODE_BITS), MoveList::new());
    let forfeited = matches!(entry.end, End::Forfeit(_));
    let mut turn = 0;
    while turn < entry.turns {
        match game.phase() {
            Phase::Chance(seat) => {
                let chance =
                    game.sample_chance(&mut rules.deals.dice(&deal, seat, &mut cups[seat]));
                visit(&game, Step::Chance { seat, chance });
                game.resolve(chance);
                continue;
            }
            Phase::Move(seat) if moves.fill(&game).is_empty() => {
                visit(&game, Step::Pass { seat });
                game.pass();
            }
            Phase::Move(seat) => {
                let code = codes.next();
                match moves.iter().find(|&&legal| Some(G::encode(legal)) == code) {
                    Some(&played) => {
                        visit(&game, Step::Move { seat, played });
                        game.play(played);
                    }
                    None if forfeited && code.is_none() => break,
                    None => return Err(Misfit(turn + 1)),
                }
            }
            Phase::Over => return Err(Misfit(turn + 1)),
        }
        turn += 1;
    }
    let result = game
        .outcome()
        .map(|outcome| (End::Rule(outcome.ending), outcome.winners));
    match codes.next().is_none() && (forfeited || result == Some((entry.end, entry.winners))) {
        true => Ok(game),
        false => Err(Misfit(turn)),
    }
}
