//! The `arena` command: arguments in, text out. The crates in the folders beside `src` do the work.

mod commands;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod play;
mod qtp;
mod rerun;
mod terminal;

pub use commands::main;
