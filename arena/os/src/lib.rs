//! All that the arena asks of the operating system, beyond what Rust offers on every one.
//!
//! `unix` and `windows` offer the same items, which are documented in `unix`. The sandbox needs
//! Linux, so other systems have fewer guards. `sdk/python/arena_system.py` is the Python half.

mod files;
mod library;
mod program;
mod python;
mod seat;
mod signals;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;
#[cfg(not(target_os = "linux"))]
mod unguarded;

pub use files::*;
pub use library::*;
pub use program::*;
pub use python::*;
pub use seat::*;
pub use signals::*;
pub use system::*;
#[cfg(not(target_os = "linux"))]
pub use unguarded::*;
