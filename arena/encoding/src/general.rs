//! The encoding of a game that has none of its own: the view's bytes, and the moves' codes.

use std::marker::PhantomData;

use games::Game;

use crate::encoding::{Encoding, Row, TypedTurn, view_bytes};

/// Wider codes would make too many actions, so an action is then an index into the legal moves.
const MAX_CODE_BITS: u32 = 12;

pub struct General<G>(PhantomData<G>);

impl<G: Game> Encoding for General<G> {
    type Game = G;
    const VERSION: u32 = 0;

    fn new(_: &G) -> Self {
        Self(PhantomData)
    }

    fn observation_size(&self) -> usize {
        G::info().view_size
    }

    fn action_count(&self) -> usize {
        if G::info().code_bits <= MAX_CODE_BITS {
            1 << G::info().code_bits
        } else {
            G::info().max_moves
        }
    }

    fn waiting_view(_: &G, _: usize) -> Option<G::View> {
        None
    }

    fn observe(&self, turn: &TypedTurn<G>, row: &mut Row) {
        for &byte in view_bytes::<G>(&turn.view) {
            row.share(byte, u8::MAX);
        }
    }

    fn action(&self, turn: &TypedTurn<G>, index: usize) -> usize {
        if G::info().code_bits <= MAX_CODE_BITS {
            G::encode(turn.moves[index]) as usize
        } else {
            index
        }
    }
}

#[cfg(test)]
mod tests {
    use games::backgammon::Backgammon;
    use games::ur::Ur;
    use games::{Chance, Options};

    use super::*;
    use crate::{Step, Turn};

    /// The observation, the legal actions, and what the last of them leads to.
    fn encode<G: Game>(game: &G) -> (Vec<f32>, Vec<usize>, Option<Step>) {
        let (general, view, moves) = (General::new(game), game.view(), game.moves());
        let turn = TypedTurn::new(&Turn::new::<G>(0, &view, &moves));
        let mut observation = vec![0.0; general.observation_size()];
        general.observe(&turn, &mut Row(&mut observation));
        let mut mask = vec![0; general.action_count()];
        general.mask(&turn, &mut mask);
        let legal: Vec<usize> = (0..mask.len()).filter(|&each| mask[each] == 1).collect();
        let step = general.act(&turn, legal[legal.len() - 1]);
        (observation, legal, step)
    }

    #[test]
    fn a_narrow_code_is_the_action() {
        let game = Ur::new(&Options::default()).unwrap();
        let (observation, legal, step) = encode(&game.with_position("h,w/w,w/2").unwrap());
        assert_eq!(observation[..2], [14.0 / 255.0, 1.0]);
        assert_eq!((legal, step), (vec![1], Some(Step::Move(0))));
    }

    #[test]
    fn with_wide_codes_the_index_is_the_action() {
        let mut game = Backgammon::new(&Options::default()).unwrap();
        game.resolve(Chance(31));
        let (_, legal, step) = encode(&game);
        assert_eq!((legal, step), ((0..16).collect(), Some(Step::Move(15))));
    }
}
