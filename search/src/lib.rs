//! Game-tree search for any [`Game`](games::Game). Each search takes a [`Budget`].
//!
//! | Search | For |
//! |---|---|
//! | [`negamax`] | Two seats, with no chance and nothing hidden |
//! | [`expectimax`] | Games with chance |
//! | [`mcts`] | Any game, with hidden hands and many seats |

#![forbid(unsafe_code)]

mod budget;

pub mod expectimax;
pub mod mcts;
pub mod negamax;

pub use budget::{Budget, Meter};
