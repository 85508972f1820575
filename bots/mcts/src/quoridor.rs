//! Quoridor: random play says little here, so a position is judged at once by the two routes.

use bot_api::Game;
use bot_api::games::quoridor::{Kind, Move, Quoridor};
use search::mcts::Guide;

use super::{Tuned, score_lead};

/// The worth of a wall in stock, in steps.
const WALL: f64 = 1.5;
/// The lead, in steps, that scores 3/4.
const CLEAR_LEAD: f64 = 4.0;

#[derive(Clone, Default)]
pub struct Routes;

impl Tuned for Routes {
    const EXPLORATION: f64 = 0.2;
    const ODDS_POWER: f64 = 1.5;
}

impl Guide<Quoridor> for Routes {
    /// Pawn moves, and the walls that stand in the opponent's way.
    fn write_candidates(&self, game: &Quoridor, out: &mut [Move]) -> usize {
        let count = game.write_moves(out);
        if game.walls_left(game.mover()) == 0 {
            return count;
        }
        let in_the_way = game.walls_across_routes(1 - game.mover());
        let mut kept = 0;
        for index in 0..count {
            let legal = out[index];
            out[kept] = legal;
            kept += usize::from(legal.kind() == Kind::Pawn || in_the_way.contains(legal));
        }
        kept
    }

    fn estimate(&self, game: &Quoridor, _: u32, scores: &mut [f64]) -> bool {
        let worth = |seat| {
            let tempo = if seat == game.mover() { 0.5 } else { 0.0 };
            WALL * f64::from(game.walls_left(seat)) + tempo - f64::from(game.distance(seat))
        };
        score_lead((worth(0) - worth(1)) / CLEAR_LEAD, scores);
        true
    }
}
