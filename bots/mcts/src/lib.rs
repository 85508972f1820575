//! Monte Carlo tree search, with a little knowledge of each game.

mod oware;
mod quoridor;

use bot_api::games::{
    dominoes::Dominoes, oware::Oware, oware_abapa::OwareAbapa, quoridor::Quoridor,
};
use bot_api::{Decline, Game, Player, Setup, Turn};
use search::Budget;
use search::mcts::{Guide, Mcts, Unguided};

const DEFAULT_PLAYOUTS: u64 = 1000;

/// A guide, and the exploration that suits it.
trait Tuned: Clone + Default + Send + 'static {
    const EXPLORATION: f64;
}

impl Tuned for Unguided {
    const EXPLORATION: f64 = 0.7;
}

#[derive(Clone)]
struct Searcher<K> {
    search: Mcts<K>,
    /// The limit that the user gave as an option.
    playouts: Option<u64>,
}

impl<G: Game, K: Guide<G> + Tuned> Player<G> for Searcher<K> {
    fn load(setup: &mut Setup<G>) -> Result<Self, Decline> {
        let playouts = setup.number("nodes", 1..=1_000_000_000)?;
        let exploration = setup.number("exploration", 0.0..=10.0)?;
        let search =
            Mcts::new(K::default()).with_exploration(exploration.unwrap_or(K::EXPLORATION));
        Ok(Self { search, playouts })
    }

    fn choose(&mut self, turn: &mut Turn<G>) -> usize {
        let mut budget =
            Budget::nodes(DEFAULT_PLAYOUTS).or_clocks(turn.move_time(), turn.time_left());
        budget.nodes = self.playouts.or(budget.nodes);
        let (view, seat, history) = (turn.view(), turn.seat(), turn.history());
        let best = self
            .search
            .search_view::<G>(view, seat, history, budget, turn.rng());
        best.map_or(0, |(best, _)| turn.index_of(best))
    }
}

/// Writes two seats' scores from the first one's lead, where a lead of 1 scores 3/4. Its tails
/// are long, so that a seat far ahead still sees the gain in getting further.
fn score_lead(lead: f64, scores: &mut [f64]) {
    let first = 0.5 + 0.5 * lead / (1.0 + lead.abs());
    scores.copy_from_slice(&[first, 1.0 - first]);
}

bot_api::export! {
    Quoridor => Searcher<quoridor::Routes>,
    Oware => Searcher<oware::Seeds>,
    OwareAbapa => Searcher<oware::Seeds>,
    Dominoes => Searcher<Unguided>,
}
