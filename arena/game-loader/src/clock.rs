//! The CPU time that a thread is answerable for.

use std::cell::Cell;
use std::time::Duration;

use cpu_time::ThreadTime;

thread_local!(static ELSEWHERE: Cell<Duration> = const { Cell::new(Duration::ZERO) });

/// This thread's CPU time so far, with what the processes of games in Python have spent for it.
pub fn thread_cpu_time() -> Duration {
    ThreadTime::now().as_duration() + ELSEWHERE.get()
}

/// Counts time that another process has spent for this thread.
pub fn charge(spent: Duration) {
    ELSEWHERE.set(ELSEWHERE.get() + spent);
}
