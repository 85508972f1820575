//! Both Owares: seeds taken count most, then the seeds and the choices on one's own side.

use bot_api::Game;
use bot_api::games::oware::{self, Oware};
use bot_api::games::oware_abapa::{self, OwareAbapa};
use search::negamax::{Guide, best_first, zobrist};

/// The evaluation of both games, in hundredths of a seed. Its keys leave out the earlier positions,
/// so the table can misjudge a line that ends by repetition.
#[derive(Clone)]
pub struct Harvest;

/// Two seeds, which is the least that a capture takes.
const MARGIN: i32 = 200;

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

fn key(rings: &[[u8; 12]], turn: [u8; 4]) -> u64 {
    let (fours, _) = rings.as_flattened().as_chunks();
    zobrist(fours.iter().copied().chain([turn]).map(u32::from_le_bytes))
}

impl Guide<OwareAbapa> for Harvest {
    fn evaluate(&self, game: &OwareAbapa, seat: usize) -> i32 {
        lead(game, game.pits(), seat)
    }

    fn margin(&self, _: &OwareAbapa) -> Option<i32> {
        Some(MARGIN)
    }

    fn key(&self, game: &OwareAbapa) -> u64 {
        let view = game.view();
        key(&[view.pits], [view.points[0], view.mover, 0, 0])
    }

    fn arrange(&self, game: &OwareAbapa, moves: &mut [oware_abapa::Move]) -> usize {
        best_first(moves, |sowing| {
            16 * i32::from(game.captures(sowing)) + i32::from(sowing.pit)
        });
        moves.len()
    }
}

impl Guide<Oware> for Harvest {
    fn evaluate(&self, game: &Oware, seat: usize) -> i32 {
        lead(game, game.pits(), seat)
    }

    fn margin(&self, _: &Oware) -> Option<i32> {
        Some(MARGIN)
    }

    fn key(&self, game: &Oware) -> u64 {
        let view = game.view();
        let turn = [view.points[0], view.mover, view.unplaced, 0];
        key(&[view.red, view.black, view.special], turn)
    }

    fn arrange(&self, game: &Oware, moves: &mut [oware::Move]) -> usize {
        best_first(moves, |sowing| {
            16 * i32::from(game.captures(sowing)) + i32::from(sowing.pit)
        });
        moves.len()
    }
}
