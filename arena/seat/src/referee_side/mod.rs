//! The code that starts bots, sends them requests and holds them to their limits.

mod child;
pub mod launch;
mod local;
pub mod log;
pub mod seat;
mod watchdog;
