//! A seat in the referee's own process: the fastest, and with no guard at all.

use std::sync::atomic::AtomicU32;
use std::time::{Duration, Instant};

use arena_core::limits::clock_nanoseconds;
use arena_game_loader::thread_cpu_time;

use super::seat::{Batch, Seat, SeatError};
use crate::bot_side::host::Host;
use crate::wire::Abilities;

/// The CPU clock takes a system call to read, which would be a tenth of the quickest bots' time. So
/// once so many batches in a row have each taken less than this, the wall clock stands in for it.
const QUICK: (Duration, u32) = (Duration::from_micros(50), 64);

pub struct LocalSeat {
    host: Host,
    quick_batches: u32,
}

impl LocalSeat {
    pub fn new(host: Host) -> Self {
        Self {
            host,
            quick_batches: 0,
        }
    }
}

impl Seat for LocalSeat {
    fn answer(&mut self, batch: &Batch, answers: &mut [u32]) -> Result<Duration, SeatError> {
        let needs_cpu = self.quick_batches < QUICK.1 || batch.time_left.is_some();
        let (cpu, wall) = (needs_cpu.then(thread_cpu_time), Instant::now());
        let (time_left, running) = (clock_nanoseconds(batch.time_left), AtomicU32::new(0));
        let served = (self.host).serve(batch.page.requests(), time_left, &running, answers);
        let passed = wall.elapsed();
        if let Err(fault) = served {
            let request = running.into_inner() as usize;
            return Err(SeatError::Fault { request, fault });
        }
        self.quick_batches = u32::from(passed < QUICK.0) * self.quick_batches.saturating_add(1);
        // After such a streak, a longer time is nearly always a wait for a core.
        Ok(cpu.map_or(passed.min(QUICK.0), |cpu| thread_cpu_time() - cpu))
    }

    fn abilities(&self) -> Abilities {
        self.host.abilities()
    }
}
