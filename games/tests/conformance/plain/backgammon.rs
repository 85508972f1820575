//! Backgammon, a checker and a die at a time.

use std::collections::BTreeSet;

use games::backgammon::{Backgammon, Move};
use games::{Game, Phase};

use super::{Checked, Plain};
use crate::playing::Step;

impl Checked for Backgammon {
    const VARIANTS: &[&str] = &["", "larger-die=false"];
    const PLAIN_GAMES: u32 = 10;
    const ORDERS_MOVES: bool = false;
    const DIGEST: u32 = 1_670_192_098;

    type Plain = EveryOrder;

    fn assert_conserved(&self) {
        for seat in 0..2 {
            assert_eq!(self.checkers(seat).iter().sum::<u8>(), 15);
        }
    }
}

pub type Board = [i8; 29];

fn plain_step(mut board: Board, from: usize, die: usize) -> Option<Board> {
    let rearmost = (1..=25).rfind(|&place| board[place] > 0)?;
    if board[from] <= 0 || (rearmost == 25 && from != 25) {
        return None;
    }
    let to = match from > die {
        true => Some(from - die).filter(|&to| board[to] >= -1)?,
        false => (rearmost <= 6 && (from == die || from == rearmost)).then_some(27)?,
    };
    if board[to] == -1 {
        board[to] = 0;
        board[26] -= 1;
    }
    board[from] -= 1;
    board[to] += 1;
    Some(board)
}

/// Player 1's results, by trying every step in every order.
pub fn plain_results(board: Board, [larger, smaller]: [u8; 2], larger_die: bool) -> Vec<Board> {
    let play = |boards: &BTreeSet<Board>, die: u8| -> BTreeSet<Board> {
        let steps = |&board| (1..=25).filter_map(move |from| plain_step(board, from, die.into()));
        boards.iter().flat_map(steps).collect()
    };
    let [high, low] = [larger, smaller].map(|die| play(&[board].into(), die));
    let both = &play(&high, smaller) | &play(&low, larger);
    let mut choices = vec![&high | &low];
    choices.extend(larger_die.then_some(high));
    choices.push(both.clone());
    if larger == smaller {
        let three = play(&both, larger);
        choices.extend([three.clone(), play(&three, larger)]);
    }
    let fullest = choices.into_iter().rfind(|boards| !boards.is_empty());
    fullest.into_iter().flatten().collect()
}

/// The board as a seat sees it, that seat being player 1.
fn seen_by(game: &Backgammon, seat: usize) -> Board {
    let mut board = [0; 29];
    for place in 0..=25 {
        let (mine, theirs) = match place {
            0 => (27, 28),
            25 => (25, 26),
            point => (point, 25 - point),
        };
        board[mine] += game.checkers(seat)[place] as i8;
        board[theirs] -= game.checkers(1 - seat)[place] as i8;
    }
    board
}

pub struct EveryOrder;

impl Plain<Backgammon> for EveryOrder {
    fn new(_: &Backgammon) -> Self {
        Self
    }

    fn follow(&mut self, before: &Backgammon, _: Step<Move>, after: &Backgammon) {
        let Phase::Move(seat) = before.phase() else {
            return;
        };
        let result = |legal| {
            let mut game = *before;
            game.play(legal);
            seen_by(&game, seat)
        };
        let mut results: Vec<Board> = before.moves().into_iter().map(result).collect();
        results.sort();
        let view = before.view();
        assert_eq!(view.board, seen_by(before, seat));
        assert_eq!(
            results,
            plain_results(view.board, view.dice, view.larger_die != 0)
        );
        assert_eq!(after.mover(), 1 - seat);
        assert_eq!(after.phase() == Phase::Over, after.checkers(seat)[0] == 15);
    }
}
