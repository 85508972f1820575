//! Negamax with alpha-beta pruning, for two seats with no chance and nothing hidden.
//!
//! It deepens one move at a time. At each position it tries first the move that its transposition
//! table remembers, then two that lately refuted a sibling, then the rest in the [`Guide`]'s order.
//!
//! [`negamax`] and [`move_values`] search every line to one depth. [`Selective`] plays better in
//! the same time.
//!
//! ```
//! use games::{Game, Options, oware_abapa::OwareAbapa};
//! use search::Budget;
//! use search::negamax::{Guide, negamax, zobrist};
//!
//! struct Seeds;
//!
//! impl Guide<OwareAbapa> for Seeds {
//!     fn evaluate(&self, game: &OwareAbapa, seat: usize) -> i32 {
//!         game.points(seat) - game.points(1 - seat)
//!     }
//!
//!     fn key(&self, game: &OwareAbapa) -> u64 {
//!         let view = game.view();
//!         zobrist(view.pits.into_iter().chain([view.points[0], view.mover]).map(u32::from))
//!     }
//! }
//!
//! let game = OwareAbapa::new(&Options::default())?;
//! let found = negamax(&game, &Seeds, Budget::depth(6)).unwrap();
//! assert!(found.depth == 6 && game.moves().contains(&found.best));
//! # Ok::<(), games::OptionError>(())
//! ```

mod guide;
mod table;
mod tree;

use games::{Game, Phase};

use crate::Budget;
pub use guide::{Guide, best_first, zobrist};
use table::Table;
use tree::{Node, Ply, Tree};

/// The furthest that a search looks, in moves.
pub const MAX_DEPTH: u32 = 64;
/// The most that an unfinished game can be worth.
pub const MAX_EVALUATION: i32 = 1_000_000;
/// A win in `n` moves is worth `WIN - n`, and a loss the opposite.
pub const WIN: i32 = 2 * MAX_EVALUATION;

/// The result of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found<M> {
    /// The move to play.
    pub best: M,
    /// Its value for the seat to move.
    pub value: i32,
    /// The greatest depth that was searched to the end.
    pub depth: u32,
    /// The positions visited, over all depths.
    pub nodes: u64,
}

/// Searches until the budget is spent or a win or a loss is found. It gives a move however small
/// the budget, and `None` only if there is no legal move. Nothing is kept between searches.
///
/// # Panics
///
/// If the game has chance, or does not have two seats.
pub fn negamax<G: Game>(game: &G, guide: &impl Guide<G>, budget: Budget) -> Option<Found<G::Move>> {
    deepen::<G, _, false>(game, guide, budget, &mut Table::new())
}

/// A search that spends its budget where it is likely to matter. It looks less far after moves that
/// come late in the order and, given a [`Guide::margin`], in positions that are far better or worse
/// than the line of best play. So its values are not those of minimax to any one depth.
///
/// Keep one for a whole game, with one guide: each search starts from what the last one learnt.
#[derive(Clone, Debug)]
pub struct Selective<G: Game> {
    table: Table<G::Move>,
}

impl<G: Game> Default for Selective<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> Selective<G> {
    /// A search that has learnt nothing yet.
    pub fn new() -> Self {
        let table = Table::new();
        Self { table }
    }

    /// Searches as [`negamax`] does, and panics as it does. The depth is that of the line of best play.
    pub fn search(
        &mut self,
        game: &G,
        guide: &impl Guide<G>,
        budget: Budget,
    ) -> Option<Found<G::Move>> {
        self.table.begin_search();
        deepen::<G, _, true>(game, guide, budget, &mut self.table)
    }
}

fn deepen<G: Game, H: Guide<G>, const SELECTIVE: bool>(
    game: &G,
    guide: &H,
    budget: Budget,
    table: &mut Table<G::Move>,
) -> Option<Found<G::Move>> {
    let (seat, meter) = (mover(game)?, budget.start());
    let mut tree = Tree::<G, H, SELECTIVE> {
        guide,
        meter,
        table,
    };
    let mut found = Found {
        best: *game.moves().first()?,
        value: tree.evaluate(game, seat),
        depth: 0,
        nodes: 0,
    };
    let mut plies = Vec::new();
    for depth in 1..=budget.depth.unwrap_or(MAX_DEPTH).min(MAX_DEPTH) {
        // A selective search may follow a line for twice its depth.
        plies.resize_with((depth << u32::from(SELECTIVE)) as usize, || Ply::new(game));
        // The best move so far goes first, so that even an unfinished round can only improve on it.
        let (first, mut best) = ((depth > 1).then_some(found.best), None);
        let round = tree.try_moves(Node::root(game, seat, depth), first, &mut plies, &mut best);
        (found.best, found.value) = best.unwrap_or((found.best, found.value));
        found.depth += u32::from(round.is_ok());
        // A win that the table remembers may be further off than one that is still to be found.
        let moves_to_the_end = WIN - found.value.abs();
        if round.is_err() || moves_to_the_end <= depth as i32 {
            break;
        }
    }
    found.nodes = tree.meter.nodes();
    Some(found)
}

/// The value of each legal move for the seat to move, in the order of [`Game::moves`]. All are
/// searched to one depth, the greatest that the budget allows and at least 1. That costs several
/// times more than finding the best.
///
/// # Panics
///
/// If the game has chance, or does not have two seats.
pub fn move_values<G: Game>(game: &G, guide: &impl Guide<G>, budget: Budget) -> Vec<i32> {
    let (Some(seat), moves) = (mover(game), game.moves()) else {
        return Vec::new();
    };
    let (meter, table) = (Budget::default().start(), &mut Table::new());
    let mut tree = Tree::<G, _, false> {
        guide,
        meter,
        table,
    };
    let (mut values, mut plies) = (Vec::new(), Vec::new());
    for depth in 1..=budget.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
        plies.push(Ply::new(game));
        let round = moves.iter().map(|&legal| {
            let root = Node::root(game, seat, depth);
            tree.value_after(root, &mut plies, |game| game.play(legal))
        });
        let Ok(deeper) = round.collect() else { break };
        values = deeper;
        if values
            .iter()
            .all(|value: &i32| value.abs() > MAX_EVALUATION)
        {
            break;
        }
        if depth == 1 {
            tree.meter = budget.start();
        }
    }
    values
}

fn mover<G: Game>(game: &G) -> Option<usize> {
    assert!(
        !G::info().has_chance && game.seats() == 2,
        "negamax needs two seats and no chance"
    );
    match game.phase() {
        Phase::Move(seat) => Some(seat),
        Phase::Chance(_) | Phase::Over => None,
    }
}
