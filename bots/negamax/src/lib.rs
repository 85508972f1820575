//! Searches Quoridor and both Owares with alpha-beta.

mod oware;
mod quoridor;

use bot_api::games::{OptionError, oware::Oware, oware_abapa::OwareAbapa, quoridor::Quoridor};
use bot_api::{Decline, Game, Player, Setup, Turn};
use search::Budget;
use search::negamax::{Guide, MAX_DEPTH, negamax};

/// A millisecond or two.
const DEFAULT_NODES: u64 = 5000;

#[derive(Clone, Copy)]
enum Eval {
    Best,
    Reference,
}

#[derive(Clone)]
struct Searcher {
    eval: Eval,
    /// The limits that the user gave as options.
    limits: Budget,
}

impl Searcher {
    fn new<G: Game>(setup: &mut Setup<G>) -> Result<Self, OptionError> {
        let mut limits = Budget::default();
        limits.depth = setup.number("depth", 1..=MAX_DEPTH)?;
        limits.nodes = setup.number("nodes", 1..=u64::MAX)?;
        let eval = match setup.text("eval").as_deref() {
            None | Some("best") => Eval::Best,
            Some("reference") if G::NAME == Quoridor::NAME => Eval::Reference,
            Some(other) => {
                let rule = "it takes best, or in Quoridor reference";
                return Err(OptionError::invalid("eval", other, rule));
            }
        };
        Ok(Self { eval, limits })
    }

    fn search<G: Game>(&self, turn: &mut Turn<G>, guide: &impl Guide<G>) -> usize {
        let mut budget = self.limits;
        budget.time = budget.or_clocks(turn.move_time(), turn.time_left()).time;
        if budget == Budget::default() {
            budget = Budget::nodes(DEFAULT_NODES);
        }
        let found = negamax(&turn.game(), guide, budget);
        found.map_or(0, |found| turn.index_of(found.best))
    }
}

impl Player<Quoridor> for Searcher {
    fn load(setup: &mut Setup<Quoridor>) -> Result<Self, Decline> {
        Ok(Self::new(setup)?)
    }

    fn choose(&mut self, turn: &mut Turn<Quoridor>) -> usize {
        match self.eval {
            Eval::Best => self.search(turn, &quoridor::Race),
            Eval::Reference => self.search(turn, &quoridor::Reference),
        }
    }
}

impl Player<Oware> for Searcher {
    fn load(setup: &mut Setup<Oware>) -> Result<Self, Decline> {
        Ok(Self::new(setup)?)
    }

    fn choose(&mut self, turn: &mut Turn<Oware>) -> usize {
        self.search(turn, &oware::Harvest)
    }
}

impl Player<OwareAbapa> for Searcher {
    fn load(setup: &mut Setup<OwareAbapa>) -> Result<Self, Decline> {
        Ok(Self::new(setup)?)
    }

    fn choose(&mut self, turn: &mut Turn<OwareAbapa>) -> usize {
        self.search(turn, &oware::Harvest)
    }
}

bot_api::export! {
    Quoridor => Searcher,
    Oware => Searcher,
    OwareAbapa => Searcher,
}
