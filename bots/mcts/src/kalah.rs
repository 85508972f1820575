//! Kalah: a playout takes every extra move that it can, and is otherwise random.

use bot_api::games::kalah::{Kalah, Move};
use bot_api::{Random, Rng};
use search::mcts::Guide;

use super::Tuned;

#[derive(Clone, Default)]
pub struct Stores;

impl Tuned for Stores {
    const EXPLORATION: f64 = 0.5;
    const ODDS_POWER: f64 = 1.5;
}

impl Guide<Kalah> for Stores {
    fn playout_move(&self, game: &Kalah, moves: &[Move], rng: &mut Rng) -> usize {
        let extra = moves
            .iter()
            .rposition(|&legal| game.earns_another_move(legal));
        extra.unwrap_or_else(|| rng.below(moves.len()))
    }
}
