//! The signals that the arena answers.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::SIGINT;
use signal_hook::flag;

/// The status that shells give a program whose reader has gone.
pub const BROKEN_PIPE: i32 = 141;

/// A flag that Ctrl-C or a request to end sets. A second one ends the process with `status`.
pub fn flag_interrupts(status: i32) -> io::Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, crate::system::OTHER_INTERRUPT] {
        flag::register_conditional_shutdown(signal, status, stop.clone())?;
        flag::register(signal, stop.clone())?;
    }
    Ok(stop)
}
