//! All that the arena asks of the operating system, beyond what Rust offers on every one.
//!
//! What needs Linux is in one module, so that other Unix systems build, with fewer guards.

mod child;
pub mod elf;
mod files;
mod library;
mod process;
mod signals;
mod socket;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other.rs")]
mod system;

pub use child::*;
pub use files::*;
pub use library::*;
pub use process::*;
pub use signals::*;
pub use socket::*;
pub use system::{
    CorePin, Usage, become_fork_server, become_seat, confine, die_with_parent, enter_namespaces,
    forget_refused_memory, install_exit_handlers, limit_resources, missing_guards, own_program,
    refuse_common_calls, seal_read_only, shared_memory, start_keeper, was_refused_memory,
};
