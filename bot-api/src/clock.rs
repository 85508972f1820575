//! The clock that a bot is held to.

use std::ffi::c_long;
use std::time::Duration;

unsafe extern "C" {
    /// POSIX fixes its unit at a microsecond.
    safe fn clock() -> c_long;
}

/// Measures the CPU time of all the bot's threads, which is what the arena's clocks count.
/// [`Instant`](std::time::Instant) also counts the time in which a busy machine ran others.
///
/// ```
/// use std::time::Duration;
///
/// let stopwatch = bot_api::Stopwatch::start();
/// while stopwatch.elapsed() < Duration::from_millis(1) {
///     // Search on.
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch(c_long);

impl Stopwatch {
    /// Starts at 0.
    pub fn start() -> Self {
        Self(clock())
    }

    /// The CPU time since the start. A reading takes a system call, so a search should space them out.
    pub fn elapsed(self) -> Duration {
        Duration::from_micros(clock().wrapping_sub(self.0).try_into().unwrap_or(0))
    }
}
