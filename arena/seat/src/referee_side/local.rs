//! A seat in the referee's own process: the fastest, and with no guard at all.

use std::sync::atomic::AtomicU32;
use std::time::Duration;

use arena_core::limits::clock_nanoseconds;
use cpu_time::ThreadTime;

use super::seat::{Batch, Seat, SeatError};
use crate::bot_side::host::Host;
use crate::wire::Abilities;

pub struct LocalSeat(pub Host);

impl Seat for LocalSeat {
    fn answer(&mut self, batch: &Batch, answers: &mut [u32]) -> Result<Duration, SeatError> {
        let (started, running) = (ThreadTime::now(), AtomicU32::new(0));
        let time_left = clock_nanoseconds(batch.time_left);
        match self
            .0
            .serve(batch.page.requests(), time_left, &running, answers)
        {
            Ok(_) => Ok(started.elapsed()),
            Err(fault) => {
                let request = running.into_inner() as usize;
                Err(SeatError::Fault { request, fault })
            }
        }
    }

    fn abilities(&self) -> Abilities {
        self.0.abilities()
    }
}
