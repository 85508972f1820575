//! Starting and stopping other programs.

use std::io;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Once;

use windows_sys::Win32::Foundation::{ERROR_BROKEN_PIPE, ERROR_NO_DATA};
use windows_sys::Win32::System::Console::{
    CTRL_BREAK_EVENT, GenerateConsoleCtrlEvent, GetConsoleCP, SetConsoleCtrlHandler,
};
use windows_sys::Win32::System::Threading::{
    BELOW_NORMAL_PRIORITY_CLASS, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW,
};

use super::check;
use super::job::Job;

pub(crate) const OTHER_INTERRUPT: libc::c_int = signal_hook::consts::SIGBREAK;

/// These replace any that the command had.
fn set_flags(command: &mut Command, flags: u32) {
    // SAFETY: the call takes nothing.
    let has_console = unsafe { GetConsoleCP() } != 0;
    command.creation_flags(flags | if has_console { 0 } else { CREATE_NO_WINDOW });
}

pub fn shield_from_ctrl_c(command: &mut Command) {
    set_flags(command, CREATE_NEW_PROCESS_GROUP);
}

pub fn hide_window(command: &mut Command) {
    set_flags(command, 0);
}

/// It is shielded from Ctrl-C too.
pub fn lower_priority(command: &mut Command) {
    set_flags(
        command,
        CREATE_NEW_PROCESS_GROUP | BELOW_NORMAL_PRIORITY_CLASS,
    );
}

pub fn let_adopt_orphans(_: &mut Command) {}

/// This holds for every later child too.
pub fn die_with_parent(_: &mut Command) {
    end_children_with_this_process();
}

pub(super) fn end_children_with_this_process() {
    static DONE: Once = Once::new();
    DONE.call_once(|| _ = Job::killed_on_close().and_then(Job::enter));
}

pub fn interrupt(child: &Child) -> io::Result<()> {
    // SAFETY: the call takes only numbers.
    check(unsafe { GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, child.id()) })
}

pub fn remedy_for_start(_: &io::Error) -> &'static str {
    "name a program for Windows, or put its interpreter first"
}

/// No process can be replaced here, so this one waits for the program and ends as it does.
pub fn become_program(command: &mut Command) -> io::Error {
    extern "system" fn leave_to_the_program(_event: u32) -> i32 {
        1
    }
    // SAFETY: the handler has the type that the system expects, and touches nothing.
    unsafe { SetConsoleCtrlHandler(Some(leave_to_the_program), 1) };
    die_with_parent(command);
    hide_window(command);
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

pub fn survive_file_size_limit() -> io::Result<()> {
    Ok(())
}

pub fn says_broken_pipe(error: &str) -> bool {
    let is_named = |code| error.ends_with(&format!("(os error {code})"));
    is_named(ERROR_BROKEN_PIPE) || is_named(ERROR_NO_DATA)
}
