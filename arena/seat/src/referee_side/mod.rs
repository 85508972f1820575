//! The code that starts bots, sends them requests and holds them to their limits.

pub mod advisor;
pub mod build;
pub mod check_game;
mod child;
pub mod debugger;
mod idle;
pub mod launch;
mod local;
pub mod log;
mod meter;
mod overdraft;
mod own_folder;
pub mod seat;
mod starter;
mod watchdog;
