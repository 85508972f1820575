//! Searches Ur a few rolls ahead.

mod evaluation;
mod weights;

use bot_api::games::{MoveList, ur::Ur};
use bot_api::{Decline, Game, Player, Setup, Turn};
use search::{Budget, expectimax::Expectimax};

/// The depth at which every move is valued, unless the user sets a limit.
const VALUE_DEPTH: u32 = 2;
/// With no limit, the search goes one deeper for each of these gaps that the two best moves are within.
const CLOSE_CALLS: [f64; 2] = [0.006, 0.0007];

#[derive(Clone)]
struct Searcher {
    search: Expectimax<Ur>,
    /// The limits that the user gave as options.
    limits: Budget,
}

impl Searcher {
    /// `None` if neither an option nor a clock sets one.
    fn budget(&self, turn: &Turn<Ur>) -> Option<Budget> {
        let mut budget = self.limits;
        budget.time = budget.or_clocks(turn.move_time(), turn.time_left()).time;
        (budget != Budget::default()).then_some(budget)
    }
}

fn evaluate(game: &Ur, seat: usize) -> f64 {
    weights::NETWORK.units(game).win_chance(game, seat)
}

/// Most moves are clear at a glance, so the time goes to those that are not.
fn depth_for(game: &Ur) -> Budget {
    let value = |&legal| {
        let mut after = *game;
        after.play(legal);
        evaluate(&after, game.mover())
    };
    let mut values: Vec<f64> = MoveList::new()
        .fill_distinct(game)
        .iter()
        .map(value)
        .collect();
    values.sort_by(|a, b| b.total_cmp(a));
    let gap = values.get(1).map_or(1.0, |second| values[0] - second);
    Budget::depth(1 + CLOSE_CALLS.iter().filter(|&&close| gap < close).count() as u32)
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
        let game = turn.game();
        let budget = self.budget(turn).unwrap_or_else(|| depth_for(&game));
        let best = self.search.search(&game, budget, evaluate);
        best.map_or(0, |(best, _)| turn.index_of(best))
    }

    fn win_chances(&mut self, turn: &mut Turn<Ur>) -> Option<Vec<f64>> {
        let budget = self.budget(turn).unwrap_or(Budget::depth(VALUE_DEPTH));
        Some(self.search.move_values(&turn.game(), budget, evaluate))
    }
}

bot_api::export!(Ur => Searcher);
