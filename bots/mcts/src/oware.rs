//! Both Owares: a playout is a few greedy moves, judged by the seeds taken and kept.

use bot_api::games::{
    oware::{self, Oware},
    oware_abapa::{self, OwareAbapa},
};
use bot_api::{Game, Random, Rng};
use search::mcts::Guide;

use super::{Tuned, score_lead};

const PLAYOUT_TURNS: u32 = 6;
/// The worth of a seed on one's own side, in seeds taken.
const KEPT_SEED: f64 = 0.1;
/// The lead, in seeds, that scores 3/4.
const CLEAR_LEAD: f64 = 5.0;

#[derive(Clone, Default)]
pub struct Seeds;

impl Tuned for Seeds {
    const EXPLORATION: f64 = 0.2;
    const ODDS_POWER: f64 = 1.6;
}

/// The move that captures most. A random start varies the choice among equals.
fn greediest<M: Copy>(moves: &[M], captures: impl Fn(M) -> u8, rng: &mut Rng) -> usize {
    let start = rng.below(moves.len());
    let order = (start..moves.len()).chain(0..start);
    order
        .max_by_key(|&index| captures(moves[index]))
        .unwrap_or(start)
}

fn judge<G: Game>(game: &G, side: fn(&G, usize) -> u8, turns: u32, scores: &mut [f64]) -> bool {
    let worth = |seat| f64::from(game.points(seat)) + KEPT_SEED * f64::from(side(game, seat));
    let is_due = turns >= PLAYOUT_TURNS;
    if is_due {
        score_lead((worth(0) - worth(1)) / CLEAR_LEAD, scores);
    }
    is_due
}

impl Guide<Oware> for Seeds {
    fn playout_move(&self, game: &Oware, moves: &[oware::Move], rng: &mut Rng) -> usize {
        greediest(moves, |legal| game.captures(legal), rng)
    }

    fn estimate(&self, game: &Oware, turns: u32, scores: &mut [f64]) -> bool {
        judge(game, Oware::side, turns, scores)
    }
}

impl Guide<OwareAbapa> for Seeds {
    fn playout_move(&self, game: &OwareAbapa, moves: &[oware_abapa::Move], rng: &mut Rng) -> usize {
        greediest(moves, |legal| game.captures(legal), rng)
    }

    fn estimate(&self, game: &OwareAbapa, turns: u32, scores: &mut [f64]) -> bool {
        judge(game, OwareAbapa::side, turns, scores)
    }
}
