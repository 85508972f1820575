//! Kalah: an action is a pit on the seat's own side.

use games::Game;
use games::kalah::{Kalah, View};

use crate::encoding::{Encoding, Row, TypedTurn};

/// The values for one pit.
const PIT_SIZE: usize = 3;

pub struct KalahEncoding {
    pits: usize,
    all_seeds: u8,
}

impl Encoding for KalahEncoding {
    type Game = Kalah;

    fn new(game: &Kalah) -> Self {
        Self {
            pits: game.pit_count(),
            all_seeds: 2 * game.pit_count() as u8 * game.seeds(),
        }
    }

    fn observation_size(&self) -> usize {
        2 * (PIT_SIZE * self.pits + 1) + 1
    }

    fn action_count(&self) -> usize {
        self.pits
    }

    fn waiting_view(game: &Kalah, _: usize) -> Option<View> {
        Some(game.view())
    }

    fn observe(&self, turn: &TypedTurn<Kalah>, row: &mut Row) {
        let (view, lap) = (&turn.view, 2 * self.pits + 1);
        for owner in [turn.seat, 1 - turn.seat] {
            for (pit, &seeds) in view.pits[owner][..self.pits].iter().enumerate() {
                let ends_in_store = usize::from(seeds) % lap == self.pits - pit;
                row.push(seeds > 0);
                row.push(ends_in_store);
                row.share(seeds, self.all_seeds);
            }
            row.share(view.stores[owner], self.all_seeds);
        }
        // In an afterstate, this tells whether the move has earned another.
        row.push(usize::from(view.mover) == turn.seat);
    }

    fn action(&self, turn: &TypedTurn<Kalah>, index: usize) -> usize {
        turn.moves[index].pit.into()
    }
}
