//! Plays a recorded game again, with no bots.

use game_api::position::Position;
use games::Phase;

use crate::deal::DiceState;
use crate::end::End;
use crate::record::GameRecord;
use crate::rules::{Rules, Step};

/// A record whose moves or result the rules do not give.
#[derive(Debug, thiserror::Error)]
#[error("the record does not fit the rules and the seed, at turn {0}")]
pub struct RecordMismatch(u32);

/// Shows `visit` each step with the game just before it, and gives the game as it ended. A
/// forfeited game ends where the fault came.
pub fn retrace(
    rules: &Rules,
    deal: u64,
    record: &GameRecord,
    mut visit: impl FnMut(&Position, Step),
) -> Result<Position, RecordMismatch> {
    let mut game = rules.of_deal(deal).start.clone();
    let mut dice_states = vec![DiceState::EMPTY; game.seats()];
    let mut codes = record.codes(game.info().code_bits);
    let forfeited = matches!(record.end, End::Forfeit(_));
    let mut turn = 0;
    // A game may end with a roll or a draw, after its last turn.
    while turn < record.turns || !forfeited && matches!(game.phase(), Phase::Chance(_)) {
        match game.phase() {
            Phase::Chance(seat) => {
                let chance =
                    game.sample_chance(&mut rules.deals.dice(&deal, seat, &mut dice_states[seat]));
                visit(&game, Step::Chance { seat, chance });
                game.resolve(chance);
                continue;
            }
            Phase::Move(seat) => {
                let (moves, mut step) = (game.moves(), Step::Pass { seat });
                if !moves.is_empty() {
                    let code = codes.next();
                    match moves
                        .iter()
                        .find(|&&legal| Some(game.encode(legal)) == code)
                    {
                        Some(&played) => step = Step::Move { seat, played },
                        None if forfeited && code.is_none() => break,
                        None => return Err(RecordMismatch(turn + 1)),
                    }
                }
                visit(&game, step);
                step.take(&mut game);
            }
            Phase::Over => return Err(RecordMismatch(turn + 1)),
        }
        turn += 1;
    }
    let result = game
        .outcome()
        .map(|outcome| (End::Rule(outcome.ending), outcome.winners));
    if codes.next().is_none() && (forfeited || result == Some((record.end, record.winners))) {
        Ok(game)
    } else {
        Err(RecordMismatch(turn))
    }
}
