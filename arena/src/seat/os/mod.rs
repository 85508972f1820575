//! System calls at the process boundary. All that needs Linux is in one module, so that other Unix
//! systems build, with fewer guards.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other.rs")]
mod system;

use std::os::fd::RawFd;
use std::time::Duration;

pub use system::{Usage, become_seat, own_program, seal_read_only, shared_memory};

/// Waits until one of the descriptors can be read or has closed, and says which. -1 is skipped.
pub fn poll<const N: usize>(files: [RawFd; N], timeout: Duration) -> [bool; N] {
    let mut files = files.map(|fd| libc::pollfd {
        fd,
        events: libc::POLLIN,
        revents: 0,
    });
    // SAFETY: the array has `N` entries. A failure leaves `revents` at 0, as a timeout does.
    unsafe { libc::poll(files.as_mut_ptr(), N as _, timeout.as_millis() as _) };
    files.map(|file| file.revents != 0)
}

/// C buffers what is printed to a pipe, and a seat ends by being killed.
pub fn flush_c_output() {
    // SAFETY: null means every open stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}
