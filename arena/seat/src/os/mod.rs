//! System calls at the process boundary. All that needs Linux is in one module, so that other Unix
//! systems build, with fewer guards.

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other.rs")]
mod system;

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, RawFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::sync::Once;
use std::time::Duration;

pub use system::{
    CorePin, Usage, adopt_orphans, become_seat, confine, die_with, forget_refused_memory,
    leave_last_words, limit_resources, missing_guards, own_program, seal_read_only, shared_memory,
    start_keeper, was_refused_memory,
};

/// The exit status of a seat that died just after it was refused memory.
pub const OUT_OF_MEMORY: i32 = 231;
/// The exit status of a seat that ran off the end of its stack.
pub const OUT_OF_STACK: i32 = 232;

/// The memory of a seat's processes, in bytes. Mapped files, such as solved tables, are free.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    /// What they have written to, and still hold.
    pub used: u64,
    /// The most that they are known to have used.
    pub peak: u64,
    /// The most that one of them has asked for and still holds, used or not.
    pub reserved: u64,
}

pub fn describe_exit(status: ExitStatus) -> String {
    match (status.code(), status.signal()) {
        (Some(code), _) => format!("exited with status {code}"),
        (_, Some(libc::SIGKILL)) => "was killed, or closed the arena's channel".to_owned(),
        (_, signal) => {
            let name = signal.and_then(signal_hook::low_level::signal_name);
            format!("died of {}", name.unwrap_or("a signal"))
        }
    }
}

/// Lifts the usual limit of 1,024 open files, which many workers' seats and bots' logs would pass.
pub fn allow_many_files() {
    static DONE: Once = Once::new();
    // SAFETY: zeros are a valid limit, and the pointers are to a local.
    DONE.call_once(|| unsafe {
        let mut limit: libc::rlimit = std::mem::zeroed();
        if libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0 {
            limit.rlim_cur = limit.rlim_max.min(1 << 16).max(limit.rlim_cur);
            libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
        }
    });
}

/// Kills every process in the group of a child that has not been waited for.
pub fn kill_group(child: &Child) {
    // SAFETY: the call takes only numbers. Until the child is waited for, the id is its own.
    unsafe { libc::kill(-(child.id() as i32), libc::SIGKILL) };
}

/// Waits for what is left of a killed child's group, which [`adopt_orphans`] has made ours.
pub fn reap_group(child: &Child) {
    // SAFETY: the status may be null.
    while unsafe { libc::waitpid(-(child.id() as i32), std::ptr::null_mut(), 0) } > 0 {}
}

pub fn never_block(pipe: &impl AsRawFd) -> io::Result<()> {
    // SAFETY: the call takes only numbers.
    match unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) } {
        ..0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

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

/// Gives standard output to the caller alone. What others print goes to standard error from now on.
pub fn take_standard_output() -> io::Result<File> {
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    // SAFETY: the call takes only numbers, and leaves both descriptors open.
    match unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) } {
        ..0 => Err(io::Error::last_os_error()),
        _ => Ok(output.into()),
    }
}

/// C buffers what is printed to a pipe, and a seat ends by being killed.
pub fn flush_c_output() {
    // SAFETY: null means every open stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}
