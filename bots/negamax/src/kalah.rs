//! Kalah: seeds in the store count most, then those on one's own side.

use bot_api::Game;
use bot_api::games::kalah::{Kalah, Move};
use search::negamax::{Guide, best_first, zobrist};

/// The evaluation, in hundredths of a seed.
#[derive(Clone)]
pub struct Stores;

const STORED: i32 = 100;
const ON_SIDE: i32 = 25;
const SPARE_STEP: i32 = 10;
/// For having the move.
const TEMPO: i32 = 150;
/// For a store that holds more than half of the seeds, which cannot lose.
const MAJORITY: i32 = 5000;

/// How far a seat can move seeds along its own side. Each such move puts off giving any away.
fn spare_steps(game: &Kalah, seat: usize) -> i32 {
    let to_store = (1..=game.pit_count() as i32).rev();
    let steps = |(to_store, seeds): (i32, u8)| {
        i32::from(i32::from(seeds) < to_store) * i32::from(seeds) * to_store
    };
    to_store.zip(game.pits(seat)).map(steps).sum()
}

impl Guide<Kalah> for Stores {
    fn evaluate(&self, game: &Kalah, seat: usize) -> i32 {
        let half = game.pit_count() as i32 * i32::from(game.seeds());
        let standing = |seat| {
            let (stored, on_side) = (game.points(seat), i32::from(game.side(seat)));
            STORED * stored
                + ON_SIDE * on_side
                + SPARE_STEP * spare_steps(game, seat)
                + MAJORITY * i32::from(stored > half)
        };
        standing(seat) - standing(1 - seat) + TEMPO
    }

    fn margin(&self, _: &Kalah) -> Option<i32> {
        Some(4 * STORED)
    }

    fn key(&self, game: &Kalah) -> u64 {
        let view = game.view();
        let (fours, _) = view.pits.as_flattened().as_chunks();
        let rest = [view.stores[0], view.mover, 0, 0];
        zobrist(fours.iter().copied().chain([rest]).map(u32::from_le_bytes))
    }

    fn arrange(&self, game: &Kalah, moves: &mut [Move]) -> usize {
        best_first(moves, |legal| {
            16 * i32::from(game.earns_another_move(legal)) + i32::from(legal.pit)
        });
        moves.len()
    }
}
