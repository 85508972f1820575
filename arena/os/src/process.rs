//! Seats as processes: making them, watching them and ending them.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::Once;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::retry_on_intr;
use rustix::process::{self, Resource, Signal, WaitOptions};
use rustix::stdio::{dup2_stderr, dup2_stdout};

pub use rustix::process::Pid;

/// The exit status of a seat that died just after it was refused memory.
pub const OUT_OF_MEMORY: i32 = 231;
/// The exit status of a seat that ran off the end of its stack.
pub const OUT_OF_STACK: i32 = 232;
/// Where [`enter_namespaces`] mounts a private folder in memory. The C library keeps semaphores here.
pub const MEMORY_FOLDER: &str = "/dev/shm";
/// The most files and folders in a temporary folder.
pub const MAX_TEMP_FILES: usize = 50_000;

/// What [`confine`] leaves a process able to do.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct Rights<'a> {
    /// Files, and folders with all that is in them.
    pub readable: &'a [PathBuf],
    /// Folders in which names may be listed.
    pub listable: &'a [PathBuf],
    /// The one folder in which files may be made and changed.
    pub writable: Option<&'a Path>,
    /// Whether it may start other programs.
    pub starts_processes: bool,
    /// Whether it has called [`enter_namespaces`], so that it can see no process but its own.
    pub has_namespaces: bool,
    /// Whether locking a file, or changing its mode or times, seems to succeed, though it does
    /// nothing. Compilers stop if they are refused.
    pub ignores_attributes: bool,
}

/// The memory of a seat's processes, in bytes. Mapped files, such as solved tables, are free.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    /// What they have written to, and still hold. A page that several share counts for each.
    pub used: u64,
    /// The most that one of them is known to have used.
    pub peak: u64,
    /// The most that one of them has asked for and still holds, used or not.
    pub reserved: u64,
}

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

/// Lifts the usual limit of 1,024 open files, which many workers' seats and bots' logs would pass.
pub fn allow_many_files() {
    const WANTED: u64 = 1 << 16;
    static DONE: Once = Once::new();
    DONE.call_once(|| {
        let mut limit = process::getrlimit(Resource::Nofile);
        let allowed = limit.maximum.map_or(WANTED, |most| most.min(WANTED));
        limit.current = limit.current.map(|current| current.max(allowed));
        let _ = process::setrlimit(Resource::Nofile, limit);
    });
}

/// Gives the child's id in the parent, and `None` in the child.
///
/// # Safety
///
/// The process must have only one thread.
pub unsafe fn fork() -> io::Result<Option<Pid>> {
    // SAFETY: with one thread, the copy holds no lock and no half-made change.
    match unsafe { libc::fork() } {
        ..0 => Err(io::Error::last_os_error()),
        id => Ok(Pid::from_raw(id)),
    }
}

/// Kills a child and every process in its group, and waits for them all.
pub fn end_group(child: Pid) -> io::Result<ExitStatus> {
    let _ = process::kill_process_group(child, Signal::KILL);
    // With the sandbox off, the child may have left its group.
    let _ = process::kill_process(child, Signal::KILL);
    let ended = retry_on_intr(|| process::waitpid(Some(child), WaitOptions::empty()))?;
    // The rest are orphans by now, which `become_fork_server` has made this process's children.
    while retry_on_intr(|| process::waitpgid(child, WaitOptions::empty())).is_ok() {}
    let (_, status) = ended.ok_or(io::ErrorKind::NotFound)?;
    Ok(ExitStatus::from_raw(status.as_raw()))
}

/// Makes a read or a write fail where it would wait.
pub fn never_block(pipe: impl AsFd) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(pipe, true)?)
}

/// Waits until one of two files can be read or has closed, and says which.
pub fn poll(first: BorrowedFd, second: Option<BorrowedFd>, timeout: Duration) -> [bool; 2] {
    let files = [first, second.unwrap_or(first)];
    let mut files = files.map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN));
    let polled = &mut files[..1 + usize::from(second.is_some())];
    // A failure leaves no event, as a timeout does.
    let _ = rustix::event::poll(polled, Timespec::try_from(timeout).ok().as_ref());
    files.map(|file| !file.revents().is_empty())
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

/// Sends all that this process prints to a file.
pub fn print_to(output: impl AsFd) -> io::Result<()> {
    dup2_stdout(&output)?;
    Ok(dup2_stderr(output)?)
}

/// The id of this process.
pub fn own_id() -> Pid {
    process::getpid()
}

/// Gives a child a group of its own, so that one signal reaches all that it starts.
pub fn give_own_group(child: Pid) -> io::Result<()> {
    Ok(process::setpgid(Some(child), Some(child))?)
}

/// An exit status as a number, which can be sent to another process.
pub fn status_to_number(status: ExitStatus) -> i32 {
    status.into_raw()
}

/// The reverse of [`status_to_number`].
pub fn status_from_number(number: i32) -> ExitStatus {
    ExitStatus::from_raw(number)
}

/// The system's number for an error, which is above 0.
pub fn error_number(error: &io::Error) -> i32 {
    error.raw_os_error().unwrap_or(libc::EINVAL)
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
