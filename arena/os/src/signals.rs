//! The signals that the arena answers.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::flag;

/// The status that shells give a program whose reader has gone.
pub const BROKEN_PIPE: i32 = 128 + libc::SIGPIPE;

/// A flag that Ctrl-C or a request to end sets. A second one ends the process with `status`.
pub fn flag_interrupts(status: i32) -> io::Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, status, stop.clone())?;
        flag::register(signal, stop.clone())?;
    }
    Ok(stop)
}

/// Makes a write past the limit on a file's size an error that can be explained, and not a death.
pub fn survive_file_size_limit() -> io::Result<()> {
    flag::register(SIGXFSZ, Arc::default()).map(drop)
}
