//! Seats as processes: making them, watching them and ending them.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitCode, ExitStatus};
use std::time::Duration;

use rustix::stdio::dup2_stdout;

pub use rustix::process::Pid;

/// The exit status of a seat that died just after it was refused memory.
pub const OUT_OF_MEMORY: i32 = 231;
/// The exit status of a seat that ran off the end of its stack.
pub const OUT_OF_STACK: i32 = 232;
/// The most by which a reading of CPU time may be too high.
pub const CLOCK_ERROR: Duration = Duration::ZERO;
/// Whether a process can copy itself, as Python does to keep its libraries between matches.
pub const CAN_FORK: bool = true;

/// How a process ended, in words that follow its name.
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

/// Gives the child's id in the parent, and `None` in the child.
///
/// # Safety
///
/// The process must have only one thread.
pub(crate) unsafe fn fork() -> io::Result<Option<Pid>> {
    // SAFETY: with one thread, the copy holds no lock and no half-made change.
    match unsafe { libc::fork() } {
        ..0 => Err(io::Error::last_os_error()),
        id => Ok(Pid::from_raw(id)),
    }
}

/// Gives standard output to the caller alone. What others print goes to standard error from now on.
pub fn take_standard_output() -> io::Result<File> {
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    dup2_stdout(io::stderr())?;
    Ok(output.into())
}

/// C buffers what is printed to a pipe, and a seat ends by being killed.
pub fn flush_c_output() {
    // SAFETY: null means every open stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// An exit status from the number by which another process has reported it.
pub fn status_from_number(number: i32) -> ExitStatus {
    ExitStatus::from_raw(number)
}

/// Has glibc give each large block back to the system when it is freed. Left alone, it raises this
/// threshold at the first such block, and a server grows each time that it needs one.
///
/// # Safety
///
/// The process must have only one thread.
pub unsafe fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointer, and no other thread allocates.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
    }
}

/// Runs the program's main function on a stack of 8 MiB, and so that no seat outlives it. Here
/// neither needs any work.
pub fn run_main(main: fn() -> ExitCode) -> ExitCode {
    main()
}
