//! Othello: the move that leaves the fewest replies goes first.

use games::Game;
use games::othello::{Move, Othello};

use super::{Endgame, Key};

const EMPTY_SQUARES: u32 = 20;
/// With no more empty squares than this, sorting and keeping positions costs more than it saves.
const LAST_SQUARES: u32 = 3;

const CORNERS: u64 = 0x8100_0000_0000_0081;
const COLUMN_A: u64 = 0x0101_0101_0101_0101;
const QUARTERS: [u64; 4] = [
    0x0f0f_0f0f,
    0xf0f0_f0f0,
    0x0f0f_0f0f << 32,
    0xf0f0_f0f0 << 32,
];

fn empty(game: &Othello) -> u64 {
    !(game.discs(0) | game.discs(1))
}

/// These squares and all that touch them.
fn around(squares: u64) -> u64 {
    let across = squares | squares << 1 & !COLUMN_A | (squares & !COLUMN_A) >> 1;
    across | across << 8 | across >> 8
}

/// The quarters with an odd number of empty squares. Who moves first in one tends to move last.
fn odd_quarters(empty: u64) -> u64 {
    let odd = |quarter: u64| quarter * u64::from((empty & quarter).count_ones() & 1);
    QUARTERS.into_iter().map(odd).sum()
}

/// Whether the mover wins, or with `must_win` unset at least draws, by plain search.
fn plays_out(game: &Othello, must_win: bool) -> bool {
    let mover = game.mover();
    let mut legal = game.legal_squares(mover);
    if legal == 0 {
        if game.outcome().is_some() {
            return game.points(mover) - game.points(1 - mover) >= must_win.into();
        }
        let mut after = *game;
        after.pass();
        return !plays_out(&after, !must_win);
    }
    while legal != 0 {
        let square = legal.trailing_zeros() as u8;
        legal &= legal - 1;
        let (row, column, mut after) = (square / 8, square % 8, *game);
        after.play(Move { row, column });
        if !plays_out(&after, !must_win) {
            return true;
        }
    }
    false
}

impl Endgame for Othello {
    fn is_near_the_end(&self) -> bool {
        empty(self).count_ones() <= EMPTY_SQUARES
    }

    fn key(&self) -> Option<Key> {
        let key = [self.discs(self.mover()), self.discs(1 - self.mover()), 0];
        (empty(self).count_ones() > 7).then_some(key)
    }

    fn at_a_glance(&self, must_win: bool) -> Option<bool> {
        (empty(self).count_ones() <= LAST_SQUARES).then(|| plays_out(self, must_win))
    }

    fn promise(&self, played: Move, after: &Self) -> i32 {
        let count = |squares: u64| squares.count_ones() as i32;
        let (mine, empty) = (after.discs(self.mover()), empty(after));
        let replies = after.legal_squares(after.mover());
        let is_odd = odd_quarters(empty) & played.square() == 0;
        4 * i32::from(is_odd) + 8 * i32::from(played.square() & CORNERS != 0)
            - 8 * (count(replies) + count(replies & CORNERS))
            - count(around(mine) & empty)
    }
}
