//! Kalah: seeds in the store count most, then those on one's own side.

use std::cmp::Reverse;

use bot_api::Game;
use bot_api::games::kalah::{Kalah, Move};
use search::negamax::{Guide, zobrist};

/// The evaluation, in hundredths of a seed.
#[derive(Clone)]
pub struct Stores;

const STORED: i32 = 100;
const ON_SIDE: i32 = 25;
/// For having the move.
const TEMPO: i32 = 150;
/// For a store that holds more than half of the seeds, which cannot lose.
const MAJORITY: i32 = 5000;

impl Guide<Kalah> for Stores {
    fn evaluate(&self, game: &Kalah, seat: usize) -> i32 {
        let half = game.pit_count() as i32 * i32::from(game.seeds());
        let standing = |seat| {
            let (stored, on_side) = (game.points(seat), i32::from(game.side(seat)));
            STORED * stored + ON_SIDE * on_side + MAJORITY * i32::from(stored > half)
        };
        standing(seat) - standing(1 - seat) + TEMPO
    }

    fn key(&self, game: &Kalah) -> u64 {
        let view = game.view();
        let (fours, _) = view.pits.as_flattened().as_chunks();
        let rest = [view.stores[0], view.mover, 0, 0];
        zobrist(fours.iter().copied().chain([rest]).map(u32::from_le_bytes))
    }

    fn arrange(&self, game: &Kalah, moves: &mut [Move]) -> usize {
        moves.sort_by_key(|&legal| Reverse((game.earns_another_move(legal), legal.pit)));
        moves.len()
    }
}
