//! The games of discs on a grid: a plane of the seat's own discs, then one of the opponent's.

use games::Game;
use games::connect_four::{self, ConnectFour, MAX_COLUMNS, MAX_ROWS};
use games::othello::{self, Othello};

use crate::encoding::{Encoding, Row, TypedTurn};

/// A cell holds 0 if it is empty, and otherwise one more than its disc's seat.
fn observe_planes(row: &mut Row, seat: usize, cells: &[u8]) {
    for owner in [seat as u8, 1 - seat as u8] {
        for (value, &cell) in row.take(cells.len()).iter_mut().zip(cells) {
            *value = f32::from(cell == owner + 1);
        }
    }
}

pub struct ConnectFourEncoding {
    columns: usize,
    rows: usize,
}

impl Encoding for ConnectFourEncoding {
    type Game = ConnectFour;

    fn new(game: &ConnectFour) -> Self {
        let (columns, rows) = (game.columns(), game.rows());
        Self { columns, rows }
    }

    fn observation_size(&self) -> usize {
        2 * self.rows * self.columns
    }

    fn action_count(&self) -> usize {
        self.columns
    }

    fn waiting_view(game: &ConnectFour, _: usize) -> Option<connect_four::View> {
        Some(game.view())
    }

    fn observe(&self, turn: &TypedTurn<ConnectFour>, row: &mut Row) {
        let mut cells = [0; MAX_ROWS * MAX_COLUMNS];
        for line in 0..self.rows {
            // Each row is written at the greatest width, and the next one overwrites the excess.
            let whole = turn.view.cells.map(|column| column[line]);
            cells[line * self.columns..][..MAX_COLUMNS].copy_from_slice(&whole);
        }
        observe_planes(row, turn.seat, &cells[..self.rows * self.columns]);
    }

    fn action(&self, turn: &TypedTurn<ConnectFour>, index: usize) -> usize {
        turn.moves[index].column.into()
    }
}

pub struct OthelloEncoding;

/// The squares along a side of Othello's board.
const SIDE: usize = 8;

impl Encoding for OthelloEncoding {
    type Game = Othello;

    fn new(_: &Othello) -> Self {
        Self
    }

    fn observation_size(&self) -> usize {
        2 * SIDE * SIDE
    }

    fn action_count(&self) -> usize {
        SIDE * SIDE
    }

    fn waiting_view(game: &Othello, _: usize) -> Option<othello::View> {
        Some(game.view())
    }

    fn observe(&self, turn: &TypedTurn<Othello>, row: &mut Row) {
        observe_planes(row, turn.seat, turn.view.cells.as_flattened());
    }

    fn action(&self, turn: &TypedTurn<Othello>, index: usize) -> usize {
        let othello::Move { row, column } = turn.moves[index];
        SIDE * usize::from(row) + usize::from(column)
    }
}
