//! Pits board-game AIs against each other.
//!
//! The stable interface is the `arena` command, so this library exports only its entry point.

mod bot;
mod check;
mod cluster;
mod commands;
mod deal;
mod end;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod limits;
mod play;
mod prefetch;
mod qtp;
mod referee;
mod replay;
mod report;
mod review;
mod run;
mod sdk;
mod seat;
mod stats;
mod text;
mod tournament;

pub use commands::main;
