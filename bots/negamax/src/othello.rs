//! Othello: corners and a choice of moves count, and discs only near the end.

use bot_api::Game;
use bot_api::games::othello::{Move, Othello};
use search::negamax::{Guide, best_first, zobrist};

#[derive(Clone)]
pub struct Mobility;

const CORNER: i32 = 800;
/// For a disc diagonally next to an empty corner, which it tends to give away.
const INSIDE_CORNER: i32 = -350;
/// For a disc on an edge next to an empty corner.
const BESIDE_CORNER: i32 = -100;
const LEGAL_MOVE: i32 = 70;
/// For a disc next to an empty square, which gives the opponent moves.
const FRONTIER: i32 = -30;
/// Discs count, more and more, once fewer squares than this are empty.
const ENDGAME: i32 = 16;

const CORNERS: u64 = 0x8100_0000_0000_0081;
const EDGES: u64 = 0xff81_8181_8181_81ff;
const COLUMN_A: u64 = 0x0101_0101_0101_0101;

/// These squares and all that touch them.
fn around(squares: u64) -> u64 {
    let across = squares | squares << 1 & !COLUMN_A | (squares & !COLUMN_A) >> 1;
    across | across << 8 | across >> 8
}

fn standing(game: &Othello, seat: usize) -> i32 {
    let (discs, empty) = (game.discs(seat), !(game.discs(0) | game.discs(1)));
    let count = |squares: u64| squares.count_ones() as i32;
    let risky = discs & around(empty & CORNERS);
    CORNER * count(discs & CORNERS)
        + INSIDE_CORNER * count(risky & !EDGES)
        + BESIDE_CORNER * count(risky & EDGES)
        + LEGAL_MOVE * count(game.legal_squares(seat))
        + FRONTIER * count(discs & around(empty))
        + 5 * (ENDGAME - count(empty)).max(0) * count(discs)
}

impl Guide<Othello> for Mobility {
    fn evaluate(&self, game: &Othello, seat: usize) -> i32 {
        standing(game, seat) - standing(game, 1 - seat)
    }

    fn margin(&self, _: &Othello) -> Option<i32> {
        Some(3 * LEGAL_MOVE)
    }

    fn key(&self, game: &Othello) -> u64 {
        let halves = |seat| [0, 32].map(|shift| (game.discs(seat) >> shift) as u32);
        zobrist(
            [0, 1]
                .into_iter()
                .flat_map(halves)
                .chain([game.mover() as u32]),
        )
    }

    /// The moves that look best at a glance go first.
    fn arrange(&self, game: &Othello, moves: &mut [Move]) -> usize {
        best_first(moves, |legal| {
            let mut after = *game;
            after.play(legal);
            self.evaluate(&after, game.mover())
        });
        moves.len()
    }
}
