//! Game-tree search for any [`Game`](games::Game).

#![forbid(unsafe_code)]

mod budget;

pub use budget::{Budget, Meter};
