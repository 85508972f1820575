//! Searches Ur a few rolls ahead.

mod evaluation;
mod weights;

use bot_api::games::ur::Ur;
use bot_api::{Decline, Player, Setup, Turn};
use search::{Budget, expectimax::Expectimax};

const DEFAULT_DEPTH: u32 = 2;

#[derive(Clone)]
struct Searcher {
    search: Expectimax<Ur>,
    /// The limits that the user gave as options.
    limits: Budget,
}

impl Searcher {
    fn budget(&self, turn: &Turn<Ur>) -> Budget {
        let mut budget = self.limits;
        budget.time = budget.or_clocks(turn.move_time(), turn.time_left()).time;
        if budget == Budget::default() {
            budget = Budget::depth(DEFAULT_DEPTH);
        }
        budget
    }
}

fn evaluate(game: &Ur, seat: usize) -> f64 {
    weights::NETWORK.win_chance(game, seat)
}

impl Player<Ur> for Searcher {
    fn load(setup: &mut Setup<Ur>) -> Result<Self, Decline> {
        let mut limits = Budget::default();
        limits.depth = setup.number("depth", 1..=8)?;
        limits.nodes = setup.number("nodes", 1..=u64::MAX)?;
        let search = Expectimax::new();
        Ok(Self { search, limits })
    }

    fn choose(&mut self, turn: &mut Turn<Ur>) -> usize {
        let budget = self.budget(turn);
        let best = self.search.search(&turn.game(), budget, evaluate);
        best.map_or(0, |(best, _)| turn.index_of(best))
    }

    fn win_chances(&mut self, turn: &mut Turn<Ur>) -> Option<Vec<f64>> {
        let budget = self.budget(turn);
        Some(self.search.move_values(&turn.game(), budget, evaluate))
    }
}

bot_api::export!(Ur => Searcher);
