//! The encoding of a game that has none of its own: the view's bytes, and the moves' codes.

use game_api::position::{Position, State};

use crate::encoding::{AnyEncoding, Row, Step, Turn};

/// Wider codes would make too many actions, so an action is then an index into the legal moves.
const MAX_CODE_BITS: u32 = 12;

/// It holds the game at its start.
pub struct General(pub Position);

impl General {
    pub fn action_count(game: &dyn State) -> usize {
        match game.info().code_bits {
            bits @ ..=MAX_CODE_BITS => 1 << bits,
            _ => game.info().max_moves,
        }
    }

    /// The action of each legal move.
    fn actions(&self, turn: &Turn) -> impl Iterator<Item = usize> {
        let moves = self.0.unpack(turn.moves).into_iter().enumerate();
        moves.map(|(index, legal)| match self.0.info().code_bits {
            ..=MAX_CODE_BITS => self.0.encode(legal) as usize,
            _ => index,
        })
    }
}

impl AnyEncoding for General {
    fn observe(&self, turn: &Turn, row: &mut [f32]) {
        let mut row = Row(row);
        turn.view.iter().for_each(|&byte| row.share(byte, u8::MAX));
    }

    fn mask(&self, turn: &Turn, row: &mut [i8]) {
        self.actions(turn).for_each(|action| row[action] = 1);
    }

    fn act(&self, turn: &Turn, action: usize) -> Option<Step> {
        let index = self.actions(turn).position(|each| each == action);
        index.map(Step::Move)
    }

    fn list_actions(&self, turn: &Turn, list: &mut Vec<(u32, u32)>) {
        list.extend((0..).zip(self.actions(turn).map(|action| action as u32)));
    }

    fn waiting_view(&self, _: &dyn State, _: usize) -> Option<Vec<u8>> {
        None
    }
}

#[cfg(test)]
mod tests {
    use games::backgammon::Backgammon;
    use games::ur::Ur;
    use games::{Chance, Game, Options};

    use super::*;

    /// The observation, the legal actions, and what the last of them leads to.
    fn encode<G: Game>(game: &G) -> (Vec<f32>, Vec<usize>, Option<Step>) {
        let (general, view, moves) = (
            General(Position::of(game.clone())),
            game.view(),
            game.moves(),
        );
        let turn = Turn::new::<G>(0, &view, &moves);
        let mut observation = vec![0.0; size_of::<G::View>()];
        general.observe(&turn, &mut observation);
        let mut mask = vec![0; General::action_count(&*general.0)];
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
