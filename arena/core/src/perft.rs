//! Counts sequences of moves, which tests a game's rules against another program's.

use std::any::Any;

use games::{Game, MoveList, Phase};

use crate::{UnknownGame, for_game, game_plugin};

/// The sequences of `depth` moves from a position of a game without chance. A pass counts as a move.
pub fn count_sequences<G: Game>(position: &G, depth: u8) -> Result<u64, UnknownGame> {
    count_in(game_plugin::argument::<G>(), position, depth)
}

/// It is not generic, so that the count is compiled here, where code is optimised.
fn count_in(game: &str, position: &dyn Any, depth: u8) -> Result<u64, UnknownGame> {
    for_game!(game, G => {
        Ok(count_from::<G>(position.downcast_ref().expect("it is that game's"), depth))
    })
}

fn count_from<G: Game>(position: &G, depth: u8) -> u64 {
    let mut plies = vec![(MoveList::new(), position.clone()); depth.into()];
    count(position, &mut plies)
}

/// Each of `plies` is room for one depth.
fn count<G: Game>(game: &G, plies: &mut [(MoveList<G>, G)]) -> u64 {
    match plies {
        [] => 1,
        _ if game.phase() == Phase::Over => 0,
        [(moves, _)] => moves.fill(game).len().max(1) as u64,
        [(moves, after), deeper @ ..] => {
            if moves.fill(game).is_empty() {
                after.clone_from(game);
                after.pass();
                return count(after, deeper);
            }
            let count_after = |&legal: &G::Move| {
                after.clone_from(game);
                after.play(legal);
                count(after, deeper)
            };
            moves.iter().map(count_after).sum()
        }
    }
}
