//! Windows. Each item is documented in its Unix form.
#![allow(missing_docs, clippy::missing_safety_doc)]

mod child;
mod files;
mod job;
pub(crate) mod library;
mod pipe;
mod process;
mod shell;
mod socket;
mod spawner;
mod usage;

use std::io;

pub use child::*;
pub use files::*;
pub use library::{C_COMPILERS, COMPILER_FLAGS, LIBRARY, LINKER_FLAGS, load_symbol};
pub use pipe::*;
pub use process::*;
pub use shell::*;
pub use socket::*;
pub use spawner::*;
pub use usage::*;

/// The outcome of a call that gives 0 when it fails.
fn check(succeeded: i32) -> io::Result<()> {
    match succeeded {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

fn is_error(error: &io::Error, codes: &[u32]) -> bool {
    (error.raw_os_error()).is_some_and(|code| codes.contains(&(code as u32)))
}
