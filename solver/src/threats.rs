//! An estimate for Connect Four, where there is no proof or several moves have one result.

use games::connect_four::{ConnectFour, Move};
use search::negamax::{Guide, zobrist};

/// A guide for [`search::negamax`] in Connect Four. Cells that would complete a line count most,
/// then discs near the middle.
#[derive(Clone, Copy, Debug)]
pub struct Threats;

impl Threats {
    /// The value that multiplies the odds of winning by e, in the search's games against itself.
    pub const SCALE: f64 = 100.0;
}

/// For an empty cell that would complete a line.
const THREAT: i32 = 40;
/// Extra if it is in a row that falls to its seat when the other columns have filled.
const RIGHT_ROW: i32 = 60;
/// For a line that the seat to move can complete at once.
const WIN_IN_HAND: i32 = 10_000;

/// Rows 1, 3, 5 and 7 from the bottom, which favour the first seat.
const ODD_ROWS: u128 = u128::from_le_bytes([0b0101_0101; 16]);
/// Rows 2 to 5, whose cells lie in the most lines.
const MIDDLE_ROWS: u8 = 0b0001_1110;

/// A column's distance from the nearer side, from 0.
fn from_side(game: &ConnectFour, column: usize) -> i32 {
    column.min(game.columns() - 1 - column) as i32
}

fn standing(game: &ConnectFour, seat: usize) -> i32 {
    let threats = game.winning_cells(seat);
    if seat == game.mover() && threats & game.landings() != 0 {
        return WIN_IN_HAND;
    }
    let well_placed = threats & [ODD_ROWS, !ODD_ROWS][seat];
    let columns = game
        .discs(seat)
        .to_le_bytes()
        .into_iter()
        .take(game.columns());
    let central = columns.enumerate().map(|(column, discs)| {
        let weight = 2 * discs.count_ones() + (discs & MIDDLE_ROWS).count_ones();
        2 * from_side(game, column) * weight as i32
    });
    THREAT * threats.count_ones() as i32
        + RIGHT_ROW * well_placed.count_ones() as i32
        + central.sum::<i32>()
}

impl Guide<ConnectFour> for Threats {
    #[inline]
    fn evaluate(&self, game: &ConnectFour, seat: usize) -> i32 {
        standing(game, seat) - standing(game, 1 - seat)
    }

    #[inline]
    fn key(&self, game: &ConnectFour) -> u64 {
        let thirds = |seat| [0, 32, 64].map(|shift| (game.discs(seat) >> shift) as u32);
        zobrist([0, 1].into_iter().flat_map(thirds))
    }

    /// A win, or else a block, is the only move worth a search. Otherwise the middle goes first.
    #[inline]
    fn arrange(&self, game: &ConnectFour, moves: &mut [Move]) -> usize {
        for seat in [game.mover(), 1 - game.mover()] {
            let cells = game.winning_cells(seat);
            if let Some(index) = moves
                .iter()
                .position(|&legal| game.landing(legal) & cells != 0)
            {
                moves.swap(0, index);
                return 1;
            }
        }
        moves.sort_by_key(|legal| -from_side(game, legal.column.into()));
        moves.len()
    }
}
