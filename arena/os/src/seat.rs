//! What every system says of a seat's processes, and is told of them.

use std::ffi::OsString;
use std::io::{self, PipeReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Process, Socket};

/// Where `enter_namespaces` mounts a private folder in memory. The C library keeps semaphores here.
pub const MEMORY_FOLDER: &str = "/dev/shm";
/// The most files and folders in a temporary folder.
pub const MAX_TEMP_FILES: usize = 50_000;

/// What `confine` leaves a process able to do.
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
    /// Whether it has called `enter_namespaces`, so that it can see no process but its own.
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

/// How the program is started that becomes each seat, by calling [`await_spawn`](crate::await_spawn).
#[derive(Clone, PartialEq)]
pub struct SeatProgram {
    /// Its file.
    pub path: PathBuf,
    /// Its arguments.
    pub arguments: Vec<&'static str>,
    /// All of its environment.
    pub variables: Vec<(OsString, OsString)>,
}

impl SeatProgram {
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.arguments).env_clear();
        command.envs(self.variables.iter().cloned());
        crate::shield_from_ctrl_c(&mut command);
        command
    }
}

/// A new process, and the ways to hear from it.
pub struct Spawned {
    /// It waits to be told on its socket what to do.
    pub process: Process,
    /// This end of that socket.
    pub socket: Socket,
    /// Its standard output and error.
    pub output: PipeReader,
}

pub(crate) fn not_started_by_arena() -> io::Error {
    io::Error::other("only the arena itself may start a seat")
}
