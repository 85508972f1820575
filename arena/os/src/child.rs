//! Starting and stopping other programs.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};

/// Keeps Ctrl-C from the child, so that its parent can stop it in good order.
pub fn shield_from_ctrl_c(command: &mut Command) {
    command.process_group(0);
}

/// Sets the name under which the child is listed among processes.
pub fn list_as(command: &mut Command, name: &str) {
    command.arg0(name);
}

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
        crate::system::adopt_orphans();
        Ok(())
    };
    // SAFETY: it makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(adopt) };
}

/// Does to the child what Ctrl-C would.
pub fn interrupt(child: &Child) -> io::Result<()> {
    Ok(kill_process(Pid::from_child(child), Signal::INT)?)
}

/// Whether a file could not be started because it is neither a program nor a script with `#!`.
pub fn is_no_program(error: &io::Error) -> bool {
    error.raw_os_error() == Some(libc::ENOEXEC)
}
