//! The clock that a bot is held to.

use std::ffi::c_long;
use std::time::Duration;

unsafe extern "C" {
    safe fn clock() -> c_long;
}

const MICROSECONDS_A_TICK: u64 = if cfg!(windows) { 1000 } else { 1 };

/// Measures the CPU time of all the bot's threads, which is what the arena's clocks count.
/// [`Instant`](std::time::Instant) also counts the time in which a busy machine ran others.
/// On Windows, whose CPU clocks move in steps of 16 ms, this too counts all the time that passes.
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
        let ticks = u64::try_from(clock().wrapping_sub(self.0)).unwrap_or(0);
        Duration::from_micros(ticks * MICROSECONDS_A_TICK)
    }
}
