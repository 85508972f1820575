//! The code that starts bots, sends them requests and holds them to their limits.

pub mod advisor;
mod child;
pub mod debugger;
mod idle;
pub mod launch;
mod local;
pub mod log;
pub mod seat;
mod watchdog;
