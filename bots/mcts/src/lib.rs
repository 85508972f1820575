//! Monte Carlo tree search, with a little knowledge of each game.

mod connect_four;
mod kalah;
mod othello;
mod oware;
mod quoridor;

use std::ops::RangeInclusive;
use std::time::Duration;

use bot_api::games::{
    connect_four::ConnectFour, dominoes::Dominoes, kalah::Kalah, othello::Othello, oware::Oware,
    oware_abapa::OwareAbapa, quoridor::Quoridor,
};
use bot_api::{Decline, Game, Player, Setup, Turn};
use search::Budget;
use search::mcts::{Guide, Mcts, Unguided};

const DEFAULT_PLAYOUTS: u64 = 1000;
/// Judging every move takes this many times the playouts of choosing one.
pub(crate) const JUDGING_EFFORT: u64 = 4;
/// The values that the options `nodes` and `exploration` take.
pub(crate) const NODES: RangeInclusive<u64> = 1..=1_000_000_000;
pub(crate) const EXPLORATION: RangeInclusive<f64> = 0.0..=10.0;

/// A guide, and the numbers that suit it.
pub(crate) trait Tuned: Clone + Default + Send + 'static {
    const EXPLORATION: f64;
    /// Playouts understate a lead, as they play badly. Raising their odds to this power gives the
    /// odds that this bot then wins against itself.
    const ODDS_POWER: f64 = 1.0;
}

impl Tuned for Unguided {
    const EXPLORATION: f64 = 0.7;
}

/// The player, which knows of a game what its guide `K` does.
#[derive(Clone)]
pub(crate) struct Searcher<K> {
    pub search: Mcts<K>,
    /// The limit that the user gave as an option.
    playouts: Option<u64>,
}

impl<K: Tuned> Searcher<K> {
    pub fn new(playouts: Option<u64>, exploration: Option<f64>) -> Self {
        let exploration = exploration.unwrap_or(K::EXPLORATION);
        let search = Mcts::new(K::default()).with_exploration(exploration);
        Self { search, playouts }
    }

    /// `clocks` are the time for a move, and the time left in the game.
    pub fn budget(&self, clocks: [Option<Duration>; 2], effort: u64) -> Budget {
        let mut budget = Budget::nodes(effort * DEFAULT_PLAYOUTS).or_clocks(clocks[0], clocks[1]);
        budget.nodes = self
            .playouts
            .map(|playouts| effort * playouts)
            .or(budget.nodes);
        budget
    }
}

impl<G: Game, K: Guide<G> + Tuned> Player<G> for Searcher<K> {
    fn load(setup: &mut Setup<G>) -> Result<Self, Decline> {
        let playouts = setup.number("nodes", NODES)?;
        Ok(Self::new(
            playouts,
            setup.number("exploration", EXPLORATION)?,
        ))
    }

    fn choose(&mut self, turn: &mut Turn<G>) -> usize {
        let budget = self.budget([turn.move_time(), turn.time_left()], 1);
        let (view, seat, history) = (turn.view(), turn.seat(), turn.history());
        let best = self
            .search
            .search_view::<G>(view, seat, history, budget, turn.rng());
        best.map_or(0, |(best, _)| turn.index_of(best))
    }

    fn win_chances(&mut self, turn: &mut Turn<G>) -> Option<Vec<f64>> {
        let budget = self.budget([turn.move_time(), turn.time_left()], JUDGING_EFFORT);
        let (view, seat, history) = (turn.view(), turn.seat(), turn.history());
        let scores = self
            .search
            .move_values::<G>(view, seat, history, budget, turn.rng());
        let calibrated = |score: f64| {
            let [win, loss] = [score, 1.0 - score].map(|p| p.max(0.0).powf(K::ODDS_POWER));
            win / (win + loss)
        };
        Some(scores.into_iter().map(calibrated).collect())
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
    ConnectFour => Searcher<connect_four::Threats>,
    Othello => Searcher<othello::Corners>,
    Kalah => Searcher<kalah::Stores>,
}
