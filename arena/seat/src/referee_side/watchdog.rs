//! Enforces a child's clocks, from the referee's side.
//!
//! Only CPU time is charged, so a busy machine causes no forfeit. A bot that sleeps is caught by
//! the time in which none of its threads wants to run.

use std::time::{Duration, Instant};

use arena_core::end::{Fault, FaultKind};
use arena_os::CLOCK_ERROR;

use super::meter::UsageMeter;

/// The least and the most by which a request may sleep for longer than its allowance.
const SLEEP_MARGINS: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(1)];
/// A late bot whose memory grows by this many bytes in each such stretch of CPU time may be running
/// away. It is watched for up to `RUNAWAY_WAIT` more, so that its fault has the right name.
const RUNAWAY_GROWTH: (u64, Duration) = (256 << 10, Duration::from_millis(20));
const RUNAWAY_WAIT: Duration = Duration::from_secs(20);

pub fn took_over(allowance: Duration) -> Fault {
    let message = format!("took over {allowance:?} of CPU time");
    Fault::new(FaultKind::Timeout, message)
}

/// The watch over one batch.
pub struct Watchdog {
    requests: u32,
    allowance: Duration,
    last_check: Instant,
    last_cpu: Duration,
    /// The request last seen running, and the CPU clock when it was first seen.
    running: (u32, Duration),
    /// Of the request in hand: the time asleep, and all elapsed time.
    asleep: Duration,
    elapsed: Duration,
    /// The time asleep in the whole batch.
    all_asleep: Duration,
    /// Once the request is late: the CPU clock and the memory, when growth was last measured.
    growth: Option<(Duration, u64)>,
}

impl Watchdog {
    pub fn new(meter: &UsageMeter, requests: usize, allowance: Duration) -> Self {
        Self {
            requests: requests as u32,
            allowance,
            last_check: Instant::now(),
            last_cpu: meter.cpu_at_last_batch,
            running: (0, meter.cpu_at_last_batch),
            asleep: Duration::ZERO,
            elapsed: Duration::ZERO,
            all_asleep: Duration::ZERO,
            growth: None,
        }
    }

    /// How often to [`check`](Self::check).
    pub fn tick(&self) -> Duration {
        if self.requests > 1 && self.allowance < Duration::from_secs(1) {
            // A request is timed from when it is first seen, so this much of an overrun can hide.
            return Duration::from_millis(1);
        }
        (self.allowance / 4).clamp(Duration::from_millis(5), Duration::from_millis(20))
    }

    fn is_over(&self, spent: Duration) -> bool {
        spent.saturating_sub(CLOCK_ERROR) > self.allowance
    }

    fn late(&self, meter: &mut UsageMeter) -> Fault {
        // A loop that allocates without end, and ignores being refused, shows first as a hang.
        if meter.has_reserved_most() {
            return meter.out_of_memory();
        }
        took_over(self.allowance)
    }

    /// The request that passed its allowance, once one has. Later ones may have begun since.
    pub fn late_request(&self) -> Option<u32> {
        self.growth.map(|_| self.running.0)
    }

    fn may_be_running_away(
        &mut self,
        meter: &mut UsageMeter,
        cpu: Duration,
        spent: Duration,
    ) -> bool {
        let ((bytes, stretch), used) = (RUNAWAY_GROWTH, meter.memory_used());
        let (then, used_then) = *self.growth.get_or_insert((cpu, used));
        let is_measured = cpu >= then + stretch;
        if is_measured {
            self.growth = Some((cpu, used));
        }
        let is_growing = !is_measured || used >= used_then + bytes;
        spent < self.allowance + RUNAWAY_WAIT && is_growing
    }

    /// Fails if the request in hand has passed a limit.
    pub fn check(&mut self, meter: &mut UsageMeter, running: u32) -> Result<(), Fault> {
        let passed = self.last_check.elapsed();
        if passed < self.tick() {
            return Ok(());
        }
        // If the arena itself was suspended, that time says nothing about the bot.
        let passed = passed.min(4 * self.tick().max(Duration::from_millis(5)));
        let cpu = meter.cpu();
        let worked = cpu.saturating_sub(self.last_cpu);
        (self.last_check, self.last_cpu) = (Instant::now(), cpu);
        meter.check()?;
        let slept = if meter.is_runnable() {
            Duration::ZERO
        } else {
            passed.saturating_sub(worked)
        };
        self.all_asleep += slept;

        // The index may only rise, so a child that lies about it gains a bounded time.
        if (self.running.0 + 1..self.requests).contains(&running) {
            if self.late_request().is_some() {
                return Err(self.late(meter));
            }
            self.running = (running, cpu);
            (self.asleep, self.elapsed) = (Duration::ZERO, Duration::ZERO);
            return Ok(());
        }
        let spent = cpu.saturating_sub(self.running.1);
        if self.is_over(spent) && !self.may_be_running_away(meter, cpu, spent) {
            return Err(self.late(meter));
        }
        self.elapsed += passed;
        self.asleep += slept;
        let [least, most] = SLEEP_MARGINS;
        let sleep_limit = self.allowance + (4 * self.allowance).clamp(least, most);
        // The second limit ends a wait for a disk that never answers.
        if self.asleep > sleep_limit || self.elapsed > 60 * (self.allowance + most) {
            let message = format!("slept or waited for over {sleep_limit:?}");
            return Err(Fault::new(FaultKind::Timeout, message));
        }
        Ok(())
    }

    /// The CPU time of a batch that was answered, unless it passed a limit.
    pub fn finish(&self, meter: &mut UsageMeter) -> Result<Duration, Fault> {
        let cpu = meter.cpu();
        let spent = cpu.saturating_sub(std::mem::replace(&mut meter.cpu_at_last_batch, cpu));
        meter.check_if_due(cpu)?;
        match self.requests {
            _ if self.late_request().is_some() => Err(self.late(meter)),
            1 if self.is_over(spent) => Err(self.late(meter)),
            1 => Ok(spent),
            // A batch that slept for long may hide a move that did, so it too must look slow.
            _ => Ok(spent.max(self.all_asleep)),
        }
    }
}
