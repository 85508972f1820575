//! Starting and stopping other programs.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Arc;

use rustix::process::{Pid, Signal, kill_process};

/// What ends a process in good order, besides Ctrl-C.
pub(crate) const OTHER_INTERRUPT: libc::c_int = libc::SIGTERM;

/// Keeps Ctrl-C from the child, so that its parent can stop it in good order.
pub fn shield_from_ctrl_c(command: &mut Command) {
    command.process_group(0);
}

/// Keeps the child from opening a window for its console, where this process has none.
pub fn hide_window(_: &mut Command) {}

/// Lets other processes have the processor before the child.
pub fn lower_priority(command: &mut Command) {
    let lower = || {
        let _ = rustix::process::nice(3);
        Ok(())
    };
    // SAFETY: it makes system calls only, and neither allocates nor locks.
    unsafe { command.pre_exec(lower) };
}

/// Makes the child the parent of the orphans among its descendants.
pub fn let_adopt_orphans(command: &mut Command) {
    let adopt = || {
        super::kernel::adopt_orphans();
        Ok(())
    };
    // SAFETY: it makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(adopt) };
}

/// Does to the child what Ctrl-C would.
pub fn interrupt(child: &Child) -> io::Result<()> {
    Ok(kill_process(Pid::from_child(child), Signal::INT)?)
}

/// What to do about a file that is there, and could not be started.
pub fn remedy_for_start(error: &io::Error) -> &'static str {
    match error.raw_os_error() {
        Some(libc::ENOENT) => "check the interpreter that its first line names",
        Some(libc::ENOEXEC) => "give it a `#!` line, or put its interpreter first",
        _ => "make it executable, or put its interpreter first",
    }
}

/// Replaces this process with another program, and so returns only an error.
pub fn become_program(command: &mut Command) -> io::Error {
    // Python ignores this signal, which the program would inherit.
    // SAFETY: the call takes only numbers.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_DFL) };
    command.exec()
}

/// Makes a write past the limit on a file's size an error that can be explained, and not a death.
pub fn survive_file_size_limit() -> io::Result<()> {
    signal_hook::flag::register(libc::SIGXFSZ, Arc::default()).map(drop)
}

/// Whether the text of an error in writing says that the reader has gone.
pub fn says_broken_pipe(error: &str) -> bool {
    error.contains("Broken pipe")
}
