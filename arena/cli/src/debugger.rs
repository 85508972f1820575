//! Lets a Python bot's `breakpoint()` use this terminal.

use std::io::{Write, stderr, stdin};

use arena_seat::Debugger;

/// It writes to standard error, so that JSON on standard output stays whole.
pub fn terminal_debugger() -> Debugger {
    Debugger::new(|shown| {
        stderr().write_all(shown.as_bytes()).ok()?;
        stdin().lines().next()?.ok()
    })
}
