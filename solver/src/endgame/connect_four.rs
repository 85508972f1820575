//! Connect Four on any board.

use games::connect_four::{ConnectFour, Move};

use super::{Endgame, Key};

const EMPTY_CELLS: usize = 24;
/// A board of no more cells, such as 6 by 5, is solved from its start.
const SMALL_BOARD: usize = 30;
/// The cells that have another under them.
const ABOVE_THE_BOTTOM: u128 = u128::from_le_bytes([0b1111_1110; 16]);

impl Endgame for ConnectFour {
    fn is_near_the_end(&self) -> bool {
        let cells = self.columns() * self.rows();
        let discs = (self.discs(0) | self.discs(1)).count_ones() as usize;
        cells <= SMALL_BOARD || cells - discs <= EMPTY_CELLS
    }

    fn key(&self) -> Option<Key> {
        // Each side's discs take 96 bits.
        let (first, second) = (self.discs(0), self.discs(1));
        let rest = (first >> 64) as u64 | ((second >> 64) as u64) << 32;
        Some([first as u64, second as u64, rest])
    }

    fn at_a_glance(&self, _: bool) -> Option<bool> {
        let landings = self.landings();
        if self.winning_cells(self.mover()) & landings != 0 {
            return Some(true);
        }
        let threats = self.winning_cells(1 - self.mover());
        let playable = match threats & landings {
            0 => landings,
            forced if forced.is_power_of_two() => forced,
            _ => 0,
        };
        (playable & !((threats & ABOVE_THE_BOTTOM) >> 1) == 0).then_some(false)
    }

    fn promise(&self, played: Move, after: &Self) -> i32 {
        let column = usize::from(played.column);
        let from_side = column.min(self.columns() - 1 - column);
        8 * after.winning_cells(self.mover()).count_ones() as i32 + from_side as i32
    }
}
