//! Unix systems. What needs Linux is in one module, so that the others build.

mod child;
mod files;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other.rs")]
mod kernel;
pub(crate) mod library;
mod pipe;
mod process;
mod shell;
mod socket;
mod spawner;

pub use child::*;
pub use files::*;
pub use kernel::*;
pub use library::{C_COMPILERS, COMPILER_FLAGS, LIBRARY, LINKER_FLAGS, load_symbol};
pub use pipe::*;
pub use process::*;
pub use shell::*;
pub use socket::*;
pub use spawner::*;
