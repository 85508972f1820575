//! Connect Four, by proof. An estimate chooses among the moves of equal result, so that the bot
//! wins soon and loses late, and stands in where nothing can be proved.

use std::cmp::Reverse;

use bot_api::games::connect_four::{ConnectFour, Move};
use bot_api::{Decline, Game, Player, Setup, Turn};
use search::Budget;
use search::negamax::move_values;
use solver::{Goal, Provable, Threats};

/// The positions to visit for an estimate, and the fewest to try a proof with.
const NODES: u64 = 20_000;
/// No estimate comes nearer to 0 or 1 than this.
const DOUBT: f64 = 0.001;

#[derive(Clone)]
pub struct ByProof;

/// Under a clock, the estimate and the proof get half of a move's time each.
fn within_clock(mut budget: Budget, turn: &Turn<ConnectFour>) -> Budget {
    let share = Budget::default().or_clocks(turn.move_time(), turn.time_left());
    budget.time = share.time.map(|time| time / 2);
    budget.nodes = budget.nodes.map(|nodes| nodes.max(NODES));
    budget
}

fn estimates(game: &ConnectFour, turn: &Turn<ConnectFour>) -> Vec<i32> {
    move_values(game, &Threats, within_clock(Budget::nodes(NODES), turn))
}

fn after(mut game: ConnectFour, legal: Move) -> ConnectFour {
    game.play(legal);
    game
}

impl Player<ConnectFour> for ByProof {
    fn load(_: &mut Setup<ConnectFour>) -> Result<Self, Decline> {
        Ok(Self)
    }

    fn choose(&mut self, turn: &mut Turn<ConnectFour>) -> usize {
        let (game, seat, moves) = (turn.game(), turn.seat(), turn.moves());
        let (values, mut ranked) = (estimates(&game, turn), Vec::from_iter(0..moves.len()));
        ranked.sort_by_key(|&index| Reverse(values[index]));
        let mut prover = game.prover();
        let mut meter = within_clock(prover.budget(&game), turn).start();
        let mut can_force = |game, goal| prover.can_force(&game, seat, goal, &mut meter);
        let mut goals = [Goal::Win, Goal::Draw].into_iter();
        let Some(goal) = goals.find(|&goal| can_force(game, goal) == Some(true)) else {
            return ranked[0];
        };
        let keeps_it = |&index: &usize| can_force(after(game, moves[index]), goal) == Some(true);
        ranked.iter().copied().find(keeps_it).unwrap_or(ranked[0])
    }

    fn win_chances(&mut self, turn: &mut Turn<ConnectFour>) -> Option<Vec<f64>> {
        let game = turn.game();
        let mut prover = game.prover();
        let mut budget = within_clock(prover.budget(&game), turn);
        budget.time = budget.time.map(|time| time / turn.moves().len() as u32);
        let chance = |(&legal, value): (&Move, i32)| {
            let estimate = 1.0 / (1.0 + (-f64::from(value) / Threats::SCALE).exp());
            let proved = prover.score(&after(game, legal), turn.seat(), &mut budget.start());
            proved.unwrap_or(estimate.clamp(DOUBT, 1.0 - DOUBT))
        };
        let valued = turn.moves().iter().zip(estimates(&game, turn));
        Some(valued.map(chance).collect())
    }
}
