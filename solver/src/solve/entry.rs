//! The moves that change a side's entry tiles, and so lead from one row of a block to another.

use std::sync::LazyLock;

use games::ur::WAITING;

use super::layer::{NO_MOVE, block_of};
use crate::layout::{ENTRIES, ENTRY_RANKS};

/// A move from an entry tile onto the shared row.
pub struct Join {
    pub row: usize,
    /// The roll less one.
    pub roll: usize,
    pub to_row: usize,
}

/// For each of tiles 4 to 7, the moves that reach it from an entry tile, by row.
pub static JOINS: LazyLock<[Vec<Join>; 4]> = LazyLock::new(|| [4, 5, 6, 7].map(joins));

fn joins(tile: usize) -> Vec<Join> {
    let mut joins = Vec::new();
    for (row, entry) in ENTRIES.into_iter().enumerate() {
        for from in (tile - 4..4).filter(|from| entry >> from & 1 != 0) {
            let to_row = ENTRY_RANKS[usize::from(entry ^ 1 << from)].into();
            let roll = tile - from - 1;
            joins.push(Join { row, roll, to_row });
        }
    }
    joins
}

/// The moves of one row that end on an entry tile.
pub struct Steps {
    pub row: usize,
    /// For each roll from 1, the rows of the cell that they reach. No roll has more than two.
    pub targets: [[u8; 2]; 4],
}

/// By the number of tokens that wait or stand on entry tiles, up to 5, every row that a side can
/// have. Such a move only ever leads to a row that is listed earlier.
pub static STEPS: LazyLock<[Vec<Steps>; 6]> = LazyLock::new(|| [0, 1, 2, 3, 4, 5].map(steps));

fn steps(spare: u32) -> Vec<Steps> {
    let entries = (0..16u8).rev().filter(|entry| entry.count_ones() <= spare);
    let height = entries.clone().count();
    let steps = entries.map(|entry| Steps {
        row: ENTRY_RANKS[usize::from(entry)].into(),
        targets: [1, 2, 3, 4].map(|roll| targets(entry, entry.count_ones() < spare, roll, height)),
    });
    steps.collect()
}

fn targets(entry: u8, waits: bool, roll: i8, height: usize) -> [u8; 2] {
    let bit = |place: i8| if place == WAITING { 0 } else { 1 << place };
    let holds = |place| entry & bit(place) != 0 || place == WAITING && waits;
    let movable = (WAITING..4 - roll).filter(|&from| holds(from) && !holds(from + roll));
    let mut targets = movable.map(|from| {
        let to = from + roll;
        block_of(to, height) as u8 + ENTRY_RANKS[usize::from(entry ^ bit(from) | bit(to))]
    });
    [(); 2].map(|()| targets.next().unwrap_or(NO_MOVE as u8))
}
