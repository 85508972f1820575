//! A game that is written in Python. It is the organiser's trusted code, and runs with the arena's
//! own rights, in a child process of each thread that plays it.
//!
//! A position is no more than the steps that lead to it. The process keeps a game for each position
//! that was last asked about, and makes any other again from the start, so no `copy` is trusted.
//! Only a search that asks for [`Arrays`] has its positions copied.

mod check;
mod game;
mod host;
mod picture;
mod script;

pub use check::check;
pub use game::{PythonGame, SearchJob};
pub use script::Script;
pub use script::node::Arrays;
