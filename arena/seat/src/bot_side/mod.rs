//! The code that runs beside a bot: in its sandboxed process, or in the arena's under `--in-process`.

pub mod driver;
mod general;
pub mod host;
pub mod load;
pub mod plugin;
pub mod program;
mod serve;
pub mod start;
