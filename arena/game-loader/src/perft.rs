//! Counts sequences of moves, which tests a game's rules against another program's.

use bytemuck::Zeroable;
use game_api::position::{Playable, Position};
use games::Phase;

use crate::python::PythonGame;

/// The sequences of `depth` moves from a position of a game without chance. A pass counts as a move.
pub fn count_sequences(position: &Position, depth: u8) -> u64 {
    let in_python = position.downcast::<PythonGame>();
    if let Some(count) = in_python.and_then(|game| game.count_sequences(depth)) {
        return count;
    }
    crate::specialise!(position, typed => {
        let room = vec![Zeroable::zeroed(); position.info().max_moves];
        count(typed, &mut vec![(room, typed.clone()); depth.into()])
    })
}

/// Each of `plies` is room for one depth.
fn count<P: Playable>(game: &P, plies: &mut [(Vec<P::Packed>, P)]) -> u64 {
    let [(moves, after), deeper @ ..] = plies else {
        return 1;
    };
    if game.phase() == Phase::Over {
        return 0;
    }
    let legal = game.write_packed(moves);
    if deeper.is_empty() {
        return legal.max(1) as u64;
    }
    if legal == 0 {
        after.clone_from(game);
        after.pass();
        return count(after, deeper);
    }
    let count_after = |&legal: &P::Packed| {
        after.clone_from(game);
        after.play_packed(legal);
        count(after, deeper)
    };
    moves[..legal].iter().map(count_after).sum()
}
