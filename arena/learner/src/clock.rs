//! CPU time, with that of the process in which a game in Python is played.

use std::time::{Duration, Instant};

use arena_game_loader::PythonGame;
use cpu_time::ThreadTime;
use game_api::position::State;

/// Counts what the thread that made it spends on a game.
pub struct Stopwatch {
    python: Option<PythonGame>,
    began: Duration,
}

impl Stopwatch {
    pub fn start(game: &dyn State) -> Self {
        let mut watch = Self {
            python: game.downcast().cloned(),
            began: Duration::ZERO,
        };
        watch.lap();
        watch
    }

    pub fn elapsed(&self) -> Duration {
        let elsewhere = self.python.as_ref().map(PythonGame::cpu_time);
        (ThreadTime::now().as_duration() + elsewhere.unwrap_or_default()).saturating_sub(self.began)
    }

    /// Gives the time so far, and starts again from 0.
    pub fn lap(&mut self) -> Duration {
        let elapsed = self.elapsed();
        self.began += elapsed;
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
    pub fn start(game: &dyn State, allowed: Duration) -> Self {
        Self {
            earliest: Instant::now() + allowed,
            watch: Stopwatch::start(game),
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
