//! Negamax with alpha-beta pruning, for two seats with no chance and nothing hidden.
//!
//! It deepens one move at a time. At each position it tries first the move that its transposition
//! table remembers, then two that lately refuted a sibling, then the rest in the [`Guide`]'s order.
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
pub use guide::{Guide, zobrist};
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
    let seat = mover(game)?;
    let mut tree = Tree::new(guide, budget.start());
    let mut found = Found {
        best: *game.moves().first()?,
        value: tree.evaluate(game, seat),
        depth: 0,
        nodes: 0,
    };
    let mut plies = Vec::new();
    for depth in 1..=budget.depth.unwrap_or(MAX_DEPTH).min(MAX_DEPTH) {
        plies.push(Ply::new(game));
        // The best move so far goes first, so that even an unfinished round can only improve on it.
        let (first, mut best) = ((depth > 1).then_some(found.best), None);
        let round = tree.try_moves(Node::root(game, seat, depth), first, &mut plies, &mut best);
        if let Some((chosen, value)) = best {
            (found.best, found.value) = (chosen, counted_from_root(value, depth));
        }
        found.depth += u32::from(round.is_ok());
        if round.is_err() || found.value.abs() > MAX_EVALUATION {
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
    let mut tree = Tree::new(guide, Budget::default().start());
    let (mut values, mut plies) = (Vec::new(), Vec::new());
    for depth in 1..=budget.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
        plies.push(Ply::new(game));
        let round = moves.iter().map(|&legal| {
            let value = tree.value_of_move(Node::root(game, seat, depth), legal, &mut plies);
            value.map(|value| counted_from_root(value, depth))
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

/// Within the tree a win is worth `WIN` plus the depth to spare, which suits the table.
fn counted_from_root(value: i32, depth: u32) -> i32 {
    if value.abs() > MAX_EVALUATION {
        value - value.signum() * depth as i32
    } else {
        value
    }
}
