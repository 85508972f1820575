//! Game-tree search for any [`Game`](games::Game).

#![forbid(unsafe_code)]

mod budget;
mod expectimax;
mod mcts;
pub mod negamax;

pub use budget::{Budget, Meter};
pub use expectimax::Expectimax;
pub use mcts::{Guide, Mcts, Unguided};
