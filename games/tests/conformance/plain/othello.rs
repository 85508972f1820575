//! Othello, a square at a time.

use games::othello::{Move, Othello};
use games::{Ending, Game};

use super::{Checked, Plain};
use crate::playing::Step;

impl Checked for Othello {
    const VARIANTS: &[&str] = &[""];
    const PLAIN_GAMES: u32 = 100;
    const DIGEST: u32 = 101_988_996;

    type Plain = Squares;

    fn assert_conserved(&self) {
        assert_eq!(self.discs(0) & self.discs(1), 0);
        assert!(self.points(0) + self.points(1) >= 4);
    }
}

/// 0 is empty, 1 Black and 2 White.
pub struct Squares {
    cells: [[u8; 8]; 8],
    mover: u8,
}

impl Squares {
    fn flips(&self, disc: u8, placed: Move) -> Vec<(usize, usize)> {
        let mut flips = Vec::new();
        for (down, right) in (0..9).filter(|&n| n != 4).map(|n| (n / 3 - 1, n % 3 - 1)) {
            let (mut row, mut column) = (usize::from(placed.row), usize::from(placed.column));
            let mut run = Vec::new();
            loop {
                (row, column) = (
                    row.wrapping_add_signed(down),
                    column.wrapping_add_signed(right),
                );
                match self.cells.get(row).and_then(|cells| cells.get(column)) {
                    None | Some(0) => break,
                    Some(&found) if found == disc => break flips.append(&mut run),
                    Some(_) => run.push((row, column)),
                }
            }
        }
        flips
    }

    fn moves(&self, disc: u8) -> Vec<Move> {
        let squares = (0..8).flat_map(|row| (0..8).map(move |column| Move { row, column }));
        let is_empty = |at: &Move| self.cells[usize::from(at.row)][usize::from(at.column)] == 0;
        squares
            .filter(|at| is_empty(at) && !self.flips(disc, *at).is_empty())
            .collect()
    }
}

impl Plain<Othello> for Squares {
    fn new(_: &Othello) -> Self {
        let mut cells = [[0; 8]; 8];
        cells[3][3..5].copy_from_slice(&[2, 1]);
        cells[4][3..5].copy_from_slice(&[1, 2]);
        Self { cells, mover: 1 }
    }

    fn follow(&mut self, before: &Othello, step: Step<Move>, after: &Othello) {
        assert_eq!(before.moves(), self.moves(self.mover));
        if let Step::Move(legal) = step {
            for (row, column) in self.flips(self.mover, legal) {
                self.cells[row][column] = self.mover;
            }
            self.cells[usize::from(legal.row)][usize::from(legal.column)] = self.mover;
        }
        self.mover = 3 - self.mover;
        assert_eq!(
            (after.view().cells, after.view().mover + 1),
            (self.cells, self.mover)
        );
        let count = |disc| {
            self.cells
                .as_flattened()
                .iter()
                .filter(|&&cell| cell == disc)
                .count()
        };
        let is_over = self.moves(1).is_empty() && self.moves(2).is_empty();
        let points = [count(1) as u8, count(2) as u8];
        super::oware::assert_result(after, points, is_over.then_some(Ending::Normal));
    }
}
