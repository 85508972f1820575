//! The process boundary on Linux.

mod confine;
mod core_pin;
mod filter;
mod last_words;
mod lifetime;
mod usage;

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd};
use std::path::PathBuf;

pub use confine::{confine, limit_resources, missing_guards};
pub use core_pin::CorePin;
pub use last_words::{forget_refused_memory, leave_last_words, was_refused_memory};
pub use lifetime::{adopt_orphans, become_seat, die_with, start_keeper};
pub use usage::Usage;

fn checked<T: Copy + Into<i64>>(result: T) -> io::Result<T> {
    match result.into() {
        ..0 => Err(io::Error::last_os_error()),
        _ => Ok(result),
    }
}

fn seal(file: &File, changes: libc::c_int) -> io::Result<()> {
    // SAFETY: the descriptor is open, and the call takes only numbers.
    checked(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_ADD_SEALS, changes) }).map(drop)
}

/// A file of zeros with no name. Its size is fixed, or a child could crash the arena by cutting it.
pub fn shared_memory(bytes: usize) -> io::Result<File> {
    let flags = libc::MFD_CLOEXEC | libc::MFD_ALLOW_SEALING;
    // SAFETY: the name is a C string, and the new descriptor has no other owner.
    let file = unsafe { File::from_raw_fd(checked(libc::memfd_create(c"arena".as_ptr(), flags))?) };
    file.set_len(bytes as u64)?;
    seal(&file, libc::F_SEAL_SHRINK | libc::F_SEAL_GROW)?;
    Ok(file)
}

/// Leaves only the mappings that exist now able to write.
pub fn seal_read_only(file: &File) -> io::Result<()> {
    match seal(file, libc::F_SEAL_FUTURE_WRITE) {
        // Kernels before 5.1 lack this seal, as they lack the sandbox, which the arena warns of.
        Err(error) if error.raw_os_error() == Some(libc::EINVAL) => Ok(()),
        result => result,
    }
}

/// This very program, even if its file has since been rebuilt.
pub fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}
