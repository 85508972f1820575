//! Searches the games without chance with alpha-beta.

mod evaluation;
mod kalah;
mod othello;
mod oware;
mod quoridor;

use bot_api::games::{
    OptionError, connect_four::ConnectFour, kalah::Kalah, othello::Othello, oware::Oware,
    oware_abapa::OwareAbapa, quoridor::Quoridor,
};
use bot_api::{Decline, Game, Player, Setup, Turn};
use search::Budget;
use search::negamax::{MAX_DEPTH, MAX_EVALUATION, Selective, move_values, negamax};

use evaluation::Evaluation;

/// A millisecond or two.
const DEFAULT_NODES: u64 = 5000;
/// Judging every move takes this many times the nodes of choosing one.
const JUDGING_EFFORT: u64 = 8;

#[derive(Clone)]
struct Searcher<G: Game, E> {
    evaluation: E,
    search: Selective<G>,
    /// The limits that the user gave as options.
    limits: Budget,
}

impl<G: Game, E> Searcher<G, E> {
    fn budget(&self, turn: &Turn<G>) -> Budget {
        let mut budget = self.limits;
        budget.time = budget.or_clocks(turn.move_time(), turn.time_left()).time;
        if budget == Budget::default() {
            budget = Budget::nodes(DEFAULT_NODES);
        }
        budget
    }
}

impl<G: Game, E: Evaluation<G>> Player<G> for Searcher<G, E> {
    fn load(setup: &mut Setup<G>) -> Result<Self, Decline> {
        let mut limits = Budget::default();
        limits.depth = setup.number("depth", 1..=MAX_DEPTH)?;
        limits.nodes = setup.number("nodes", 1..=u64::MAX)?;
        let evaluation = match (setup.text("eval").as_deref(), E::REFERENCE) {
            (None | Some("best"), _) => E::BEST,
            (Some("reference"), Some(reference)) => reference,
            (Some(other), _) => {
                let rule = "it takes best, or in Quoridor reference";
                return Err(OptionError::invalid("eval", other, rule).into());
            }
        };
        Ok(Self {
            evaluation,
            search: Selective::new(),
            limits,
        })
    }

    fn choose(&mut self, turn: &mut Turn<G>) -> usize {
        let (game, budget) = (turn.game(), self.budget(turn));
        // Whoever gives a depth means every line to be searched to it.
        let found = match budget.depth.is_some() || self.evaluation.is_exhaustive() {
            true => negamax(&game, &self.evaluation, budget),
            false => self.search.search(&game, &self.evaluation, budget),
        };
        found.map_or(0, |found| turn.index_of(found.best))
    }

    fn win_chances(&mut self, turn: &mut Turn<G>) -> Option<Vec<f64>> {
        let (game, mut budget) = (turn.game(), self.budget(turn));
        budget.nodes = budget
            .nodes
            .map(|nodes| nodes.saturating_mul(JUDGING_EFFORT));
        let scale = self.evaluation.scale(&game);
        let chance = |value: i32| {
            if value.abs() > MAX_EVALUATION {
                f64::from(value > 0)
            } else {
                1.0 / (1.0 + (-f64::from(value) / scale).exp())
            }
        };
        let values = move_values(&game, &self.evaluation, budget);
        Some(values.into_iter().map(chance).collect())
    }
}

bot_api::export! {
    Quoridor => Searcher<Quoridor, evaluation::ForQuoridor>,
    Oware => Searcher<Oware, oware::Harvest>,
    OwareAbapa => Searcher<OwareAbapa, oware::Harvest>,
    ConnectFour => Searcher<ConnectFour, solver::Threats>,
    Othello => Searcher<Othello, othello::Mobility>,
    Kalah => Searcher<Kalah, kalah::Stores>,
}
