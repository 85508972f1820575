//! Both Owares: seeds taken count most, then the seeds and the choices on one's own side.

use std::cmp::Reverse;

use bot_api::Game;
use bot_api::games::oware::{self, Oware};
use bot_api::games::oware_abapa::{self, OwareAbapa};
use search::negamax::{Guide, zobrist};

/// The evaluation of both games, in hundredths of a seed. Its keys leave out the earlier positions,
/// so the table can misjudge a line that ends by repetition.
#[derive(Clone)]
pub struct Harvest;

/// A pit that holds any seed is a move in hand, and one that laps the board is a threat.
fn pit_worth(seeds: u8) -> i32 {
    10 * i32::from(seeds) + 30 * i32::from(seeds > 0) + 50 * i32::from(seeds > 11)
}

fn lead(game: &impl Game, pits: [u8; 12], seat: usize) -> i32 {
    let standing = |seat: usize| {
        let side = pits[6 * seat..][..6].iter().copied();
        100 * game.points(seat) + side.map(pit_worth).sum::<i32>()
    };
    standing(seat) - standing(1 - seat)
}

impl Guide<OwareAbapa> for Harvest {
    fn evaluate(&self, game: &OwareAbapa, seat: usize) -> i32 {
        lead(game, game.pits(), seat)
    }

    fn key(&self, game: &OwareAbapa) -> u64 {
        let view = game.view();
        let counts = view.pits.into_iter().chain([view.points[0], view.mover]);
        zobrist(counts.map(u32::from))
    }

    fn arrange(&self, game: &OwareAbapa, moves: &mut [oware_abapa::Move]) -> usize {
        moves.sort_by_key(|&sowing| Reverse((game.captures(sowing), sowing.pit)));
        moves.len()
    }
}

impl Guide<Oware> for Harvest {
    fn evaluate(&self, game: &Oware, seat: usize) -> i32 {
        lead(game, game.pits(), seat)
    }

    fn key(&self, game: &Oware) -> u64 {
        let view = game.view();
        let pits = (0..12).map(|pit| [view.red[pit], view.black[pit], view.special[pit], 0]);
        let turn = [view.points[0], view.mover, view.unplaced, 0];
        zobrist(pits.chain([turn]).map(u32::from_le_bytes))
    }

    fn arrange(&self, game: &Oware, moves: &mut [oware::Move]) -> usize {
        moves.sort_by_cached_key(|&sowing| Reverse((game.captures(sowing), sowing.pit)));
        moves.len()
    }
}
