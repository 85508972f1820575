//! The code that runs beside a bot: in its sandboxed process, or in the arena's under `--in-process`.

pub mod driver;
pub mod fork_server;
mod general;
pub mod host;
pub mod load;
pub mod plugin;
pub mod program;
mod serve;
