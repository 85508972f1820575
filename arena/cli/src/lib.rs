//! The `arena` command: arguments in, text out. The crates in the folders beside `src` do the work.

mod commands;
mod debugger;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod play;
mod qtp;
mod rerun;
mod terminal;
mod transcript;

pub use commands::main;
