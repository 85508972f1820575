//! Measures the CPU time of one thread.

use std::time::{Duration, Instant};

use arena_game_loader::thread_cpu_time;

/// Counts what the thread that made it spends.
pub struct Stopwatch(Duration);

impl Stopwatch {
    pub fn start() -> Self {
        Self(thread_cpu_time())
    }

    pub fn elapsed(&self) -> Duration {
        thread_cpu_time() - self.0
    }

    /// Gives the time so far, and starts again from 0.
    pub fn lap(&mut self) -> Duration {
        let elapsed = self.elapsed();
        self.0 += elapsed;
        elapsed
    }
}

/// Says when some CPU time has been used.
pub struct Timer {
    watch: Stopwatch,
    allowed: Duration,
    /// CPU time is dear to read, and never runs faster than the wall's. So it is not read before this.
    earliest: Instant,
}

impl Timer {
    pub fn start(allowed: Duration) -> Self {
        Self {
            earliest: Instant::now() + allowed,
            watch: Stopwatch::start(),
            allowed,
        }
    }

    pub fn has_run_out(&mut self) -> bool {
        let now = Instant::now();
        if now < self.earliest {
            return false;
        }
        let left = self.allowed.saturating_sub(self.watch.elapsed());
        self.earliest = now + left;
        left.is_zero()
    }
}
