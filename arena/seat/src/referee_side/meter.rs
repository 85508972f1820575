//! Measures a child with all that it started, and holds it to its limits on memory, processes and files.

use std::sync::Arc;
use std::time::{Duration, Instant};

use arena_core::end::{Fault, FaultKind};
use arena_os::{self as os, MAX_TEMP_FILES, Pid};

use super::starter::Process;
use crate::sandbox::{Confinement, TempFolder};

/// The CPU time between two readings of memory, for each process. A reading costs about as much as
/// a batch of one.
const MEMORY_PERIOD: Duration = Duration::from_millis(2);
/// However many processes a seat has, its memory is read once in this many periods.
const MAX_MEMORY_PERIODS: usize = 5;
/// The most processes that one seat may have.
const MAX_PROCESSES: usize = 128;

/// Spaces out a slow measurement, so that it takes a small share of the time.
struct Throttle(Instant);

impl Throttle {
    const SHARE: u32 = 20;
    const PAUSES: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(500)];

    fn is_due(&self) -> bool {
        self.0 <= Instant::now()
    }

    fn measure<T>(&mut self, measure: impl FnOnce() -> T) -> T {
        let (began, [least, most]) = (Instant::now(), Self::PAUSES);
        let measured = measure();
        self.0 = Instant::now() + (Self::SHARE * began.elapsed()).clamp(least, most);
        measured
    }
}

pub struct UsageMeter {
    usage: os::Usage,
    memory_limit: u64,
    max_reserved: u64,
    memory_at_load: u64,
    /// The CPU clock at the end of the last batch. What threads spend between batches is charged
    /// to the next.
    pub cpu_at_last_batch: Duration,
    cpu_at_memory_check: Duration,
    last_memory_check: Instant,
    /// The bytes that the processes' own figures count more than once, as last measured.
    shared_bytes: u64,
    sharing_check: Throttle,
    /// Only a folder on disk needs watching. The kernel bounds one in memory.
    temp_folder: Option<Arc<TempFolder>>,
    temp_limit: u64,
    temp_check: Throttle,
}

impl UsageMeter {
    pub fn new(process: &Process, confinement: &Confinement) -> Self {
        Self {
            usage: os::Usage::new(&process.system, confinement.starts_processes()),
            memory_limit: confinement.memory,
            max_reserved: confinement.max_reserved(),
            memory_at_load: 0,
            cpu_at_last_batch: Duration::ZERO,
            cpu_at_memory_check: Duration::ZERO,
            last_memory_check: Instant::now(),
            shared_bytes: 0,
            sharing_check: Throttle(Instant::now()),
            temp_folder: process.temp_folder.clone(),
            temp_limit: confinement.temp_bytes,
            temp_check: Throttle(Instant::now()),
        }
    }

    /// The CPU time so far.
    pub fn cpu(&mut self) -> Duration {
        self.usage.cpu()
    }

    pub fn is_runnable(&self) -> bool {
        self.usage.is_runnable()
    }

    pub fn processes(&self) -> impl Iterator<Item = Pid> {
        self.usage.processes()
    }

    /// In bytes. It is quick to read, and counts a shared page for each process that has it.
    pub fn memory_used(&mut self) -> u64 {
        self.usage.memory().used
    }

    pub fn mark_loaded(&mut self) {
        // A process that was found only later would charge one move with all that it had used.
        self.usage.look_again();
        self.cpu_at_last_batch = self.cpu();
        self.memory_at_load = self.memory_used();
    }

    pub fn memory_growth(&mut self) -> u64 {
        self.memory_used().saturating_sub(self.memory_at_load)
    }

    /// Whether a process has asked for nearly all the memory that the system will give it.
    pub fn has_reserved_most(&mut self) -> bool {
        self.usage.memory().reserved > self.max_reserved / 4 * 3
    }

    pub fn out_of_memory(&self) -> Fault {
        let message = format!("wanted over {} MiB of memory", self.memory_limit >> 20);
        Fault::new(FaultKind::Memory, message)
    }

    /// As [`check`](Self::check), if the processes have worked enough since the last. `cpu` is the
    /// clock as just read.
    pub fn check_if_due(&mut self, cpu: Duration) -> Result<(), Fault> {
        let processes = self.usage.processes().len();
        let period = MEMORY_PERIOD * processes.min(MAX_MEMORY_PERIODS) as u32;
        // A coarse CPU clock may show no time at all for a whole game.
        let worked = match os::CLOCK_ERROR.is_zero() {
            true => cpu.saturating_sub(self.cpu_at_memory_check),
            false => self.last_memory_check.elapsed(),
        };
        if worked < period {
            return Ok(());
        }
        (self.cpu_at_memory_check, self.last_memory_check) = (cpu, Instant::now());
        self.check()
    }

    /// Fails if a limit is passed.
    pub fn check(&mut self) -> Result<(), Fault> {
        if self.usage.processes().len() > MAX_PROCESSES {
            let message = format!("had over {MAX_PROCESSES} processes");
            return Err(Fault::new(FaultKind::Memory, message));
        }
        if self.is_over_memory() {
            return Err(self.out_of_memory());
        }
        if self.temp_folder.is_some() && self.temp_check.is_due() {
            self.check_temp_folder()?;
        }
        Ok(())
    }

    fn is_over_memory(&mut self) -> bool {
        let (memory, limit) = (self.usage.memory(), self.memory_limit);
        if memory.peak > limit || memory.used <= limit {
            return memory.peak > limit;
        }
        if memory.used.saturating_sub(self.shared_bytes) <= limit && !self.sharing_check.is_due() {
            return false;
        }
        // Processes are read one by one, so one that ends meanwhile can make a page count twice.
        let mut is_over = || {
            let distinct = self.sharing_check.measure(|| self.usage.distinct_memory());
            self.shared_bytes = memory.used.saturating_sub(distinct);
            distinct > limit
        };
        is_over() && is_over()
    }

    pub fn check_temp_folder(&mut self) -> Result<(), Fault> {
        let Some(folder) = &self.temp_folder else {
            return Ok(());
        };
        let size = || Some(folder.size()? + self.usage.deleted_files());
        let message = match self.temp_check.measure(size) {
            Some(bytes) if bytes <= self.temp_limit => return Ok(()),
            Some(_) => format!("put over {} MiB", self.temp_limit >> 20),
            None => format!("put over {MAX_TEMP_FILES} files, or one that cannot be listed,"),
        };
        let message = format!("{message} in its temporary folder");
        Err(Fault::new(FaultKind::Memory, message))
    }
}
