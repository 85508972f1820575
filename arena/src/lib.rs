//! Pits board-game AIs against each other.
//!
//! The stable interface is the `arena` command, so this library exports only its entry point.

mod commands;
mod end;
mod stats;
mod text;

pub use commands::main;
