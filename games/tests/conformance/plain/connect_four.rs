//! Connect Four, a cell at a time.

use games::connect_four::{ConnectFour, Move};
use games::{Ending, Game};

use super::{Checked, Plain};
use crate::playing::Step;

impl Checked for ConnectFour {
    const VARIANTS: &[&str] = &[
        "",
        "columns=4 rows=4",
        "columns=12 rows=8",
        "columns=5 rows=8",
    ];
    const PLAIN_GAMES: u32 = 60;
    const DIGEST: u32 = 3_415_703_146;

    type Plain = Stacks;

    fn assert_conserved(&self) {
        let [first, second] = [0, 1].map(|seat| self.discs(seat).count_ones());
        assert_eq!(first - second, self.mover() as u32);
        assert_eq!(self.discs(0) & self.discs(1), 0);
    }
}

/// The seats whose discs are in each column, from the bottom.
pub struct Stacks {
    columns: Vec<Vec<usize>>,
    rows: usize,
    mover: usize,
}

impl Stacks {
    fn moves(&self) -> Vec<Move> {
        let open = (0..)
            .zip(&self.columns)
            .filter(|(_, discs)| discs.len() < self.rows);
        open.map(|(column, _)| Move { column }).collect()
    }

    fn owner(&self, column: usize, row: usize) -> Option<usize> {
        self.columns.get(column)?.get(row).copied()
    }

    /// Whether a seat's disc in this cell is, or would be, in a line of four.
    fn makes_four(&self, seat: usize, column: usize, row: usize) -> bool {
        let run = |right: isize, up: isize| {
            let owned = |&n: &isize| {
                let (column, row) = (
                    column.wrapping_add_signed(n * right),
                    row.wrapping_add_signed(n * up),
                );
                self.owner(column, row) == Some(seat)
            };
            (1..).take_while(owned).count()
        };
        let lines = [(1, 0), (0, 1), (1, 1), (1, -1)];
        lines
            .iter()
            .any(|&(right, up)| run(right, up) + run(-right, -up) >= 3)
    }
}

impl Plain<ConnectFour> for Stacks {
    fn new(start: &ConnectFour) -> Self {
        Self {
            columns: vec![Vec::new(); start.columns()],
            rows: start.rows(),
            mover: 0,
        }
    }

    fn follow(&mut self, before: &ConnectFour, step: Step<Move>, after: &ConnectFour) {
        let Step::Move(legal) = step else {
            panic!("{step:?} is not a move")
        };
        assert_eq!(before.moves(), self.moves());
        let column = usize::from(legal.column);
        let wins = self.makes_four(self.mover, column, self.columns[column].len());
        self.columns[column].push(self.mover);
        let mut points = [0; 2];
        points[self.mover] = wins.into();
        self.mover = 1 - self.mover;

        let (view, mut winning, mut landings) = (after.view(), 0, 0);
        for (column, discs) in self.columns.iter().enumerate() {
            for row in 0..self.rows {
                let cell = self.owner(column, row).map_or(0, |seat| seat as u8 + 1);
                assert_eq!(view.cells[column][row], cell);
                let wins = cell == 0 && self.makes_four(self.mover, column, row);
                winning |= u128::from(wins) << (8 * column + row);
                landings |= u128::from(row == discs.len()) << (8 * column + row);
            }
        }
        assert_eq!(
            (after.winning_cells(self.mover), after.landings()),
            (winning, landings)
        );
        let full = self.moves().is_empty().then_some(Ending::NoMove);
        super::oware::assert_result(after, points, wins.then_some(Ending::Normal).or(full));
    }
}
