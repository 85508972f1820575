//! The process boundary on Linux.

mod confine;
mod core_pin;
mod exit_status;
mod filter;
mod lifetime;
mod usage;

use std::fs::File;
use std::io;
use std::path::PathBuf;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::io::Errno;

pub use confine::{confine, limit_resources, missing_guards};
pub use core_pin::CorePin;
pub use exit_status::{forget_refused_memory, install_exit_handlers, was_refused_memory};
pub use filter::refuse_common_calls;
pub use lifetime::{
    adopt_orphans, become_fork_server, become_seat, die_with_parent, enter_namespaces, start_keeper,
};
pub use usage::Usage;

/// A file of zeros with no name. Its size is fixed, or a child could crash the arena by cutting it.
pub fn shared_memory(bytes: usize) -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let file = File::from(memfd_create(c"arena", flags)?);
    file.set_len(bytes as u64)?;
    fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::GROW)?;
    Ok(file)
}

/// Leaves only the mappings that exist now able to write.
pub fn seal_read_only(file: &File) -> io::Result<()> {
    match fcntl_add_seals(file, SealFlags::FUTURE_WRITE) {
        // Kernels before 5.1 lack this seal, as they lack the sandbox, which the arena warns of.
        Err(Errno::INVAL) => Ok(()),
        result => Ok(result?),
    }
}

/// This very program, even if its file has since been rebuilt.
pub fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}
