//! Quoridor. The rows are turned over for seat 0, so every seat starts on row 0 and heads upwards.

use games::Game;
use games::quoridor::{Cell, Kind, Move, Quoridor, View};

use crate::encoding::{Encoding, Row, TypedTurn};

pub struct QuoridorEncoding {
    size: usize,
}

impl QuoridorEncoding {
    fn cells(&self) -> usize {
        self.size * self.size
    }

    /// The places for the centre of a wall.
    fn centres(&self) -> usize {
        (self.size - 1) * (self.size - 1)
    }

    fn cell_index(&self, cell: Cell, seat: usize) -> usize {
        let row = usize::from(cell.row);
        let row = [self.size - 1 - row, row][seat];
        row * self.size + usize::from(cell.column)
    }

    /// Horizontal walls come first. A wall's centre lies under the row of its cell.
    fn wall_index(&self, wall: Move, seat: usize) -> usize {
        let (cell, vertical) = (wall.cell(), wall.kind() == Kind::Vertical);
        let row = usize::from(cell.row);
        let row = [self.size - 1 - row, row - 1][seat];
        usize::from(vertical) * self.centres() + row * (self.size - 1) + usize::from(cell.column)
    }
}

impl Encoding for QuoridorEncoding {
    type Game = Quoridor;

    fn new(game: &Quoridor) -> Self {
        let size = game.size().into();
        Self { size }
    }

    fn observation_size(&self) -> usize {
        2 * self.cells() + 2 * self.centres() + 3
    }

    fn action_count(&self) -> usize {
        self.cells() + 2 * self.centres()
    }

    fn waiting_view(game: &Quoridor, _: usize) -> Option<View> {
        Some(game.view())
    }

    fn observe(&self, turn: &TypedTurn<Quoridor>, row: &mut Row) {
        let (view, seat) = (&turn.view, turn.seat);
        for owner in [seat, 1 - seat] {
            row.take(self.cells())[self.cell_index(view.pawns[owner], seat)] = 1.0;
        }
        let walls = row.take(2 * self.centres());
        for wall in view.walls.iter() {
            walls[self.wall_index(wall, seat)] = 1.0;
        }
        for owner in [seat, 1 - seat] {
            row.share(view.walls_left[owner], view.walls_each);
        }
        row.push(view.moves_played as f32 / view.max_moves as f32);
    }

    fn action(&self, turn: &TypedTurn<Quoridor>, index: usize) -> usize {
        let legal = turn.moves[index];
        match legal.kind() {
            Kind::Pawn => self.cell_index(legal.cell(), turn.seat),
            Kind::Horizontal | Kind::Vertical => self.cells() + self.wall_index(legal, turn.seat),
        }
    }
}
