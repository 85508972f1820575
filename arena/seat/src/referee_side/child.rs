//! The referee's side of a seat in a child process. Nothing that the child sends is trusted.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use arena_core::end::{Cause, Fault, FaultKind};
use arena_core::limits::clock_nanoseconds;
use arena_os::{self as os, AsFd};

use super::debugger::Debugger;
use super::log::{Log, Tail};
use super::meter::UsageMeter;
use super::overdraft::Overdraft;
use super::seat::{Batch, Seat, SeatError};
use super::starter::{Process, Starter};
use super::watchdog::{Watchdog, took_over};
use crate::sandbox::Confinement;
use crate::sandbox::environment::JAVA_NOTICE;
use crate::wire::config::SeatConfig;
use crate::wire::job::Job;
use crate::wire::reply::{Call, DONE, SharedReply};
use crate::wire::{Abilities, Page, Purpose, Request};

/// A bot whose batches take less than this, so many times in a row, has no use for a second core.
const QUICK: (Duration, u32) = (Duration::from_millis(1), 32);

const REFUSED_FILE: &str =
    "; the sandbox lets a bot write no file and read only its own, to which `:with=PATH` adds";

pub struct ChildSeat {
    process: Process,
    is_sandboxed: bool,
    /// Batches are called for, and answered, through pipes, which cost half as much as a socket.
    calls: PipeWriter,
    statuses: PipeReader,
    /// The child's standard output and error, until it closes them.
    output: Option<PipeReader>,
    reply: SharedReply,
    meter: UsageMeter,
    overdraft: Overdraft,
    log: Arc<Log>,
    tail: Tail,
    stop: Arc<AtomicBool>,
    abilities: Abilities,
    /// How many batches in a row were quick. The bot's seats share the count, so that a new seat
    /// need not begin it again. `None` if the seat may not be pinned to a core.
    pub quick_batches: Option<Arc<AtomicU32>>,
    pin: Option<Arc<os::CorePin>>,
    /// Set once the bot has stopped in a debugger. No limit of time holds from then on.
    is_debugged: Arc<AtomicBool>,
}

impl ChildSeat {
    /// Starts the process, which then loads its bot. [`await_load`](Self::await_load) comes next.
    pub fn spawn(
        starter: &Starter,
        config: SeatConfig,
        seat: usize,
        confinement: &Confinement,
        log: Arc<Log>,
        stop: Arc<AtomicBool>,
        debugger: Option<&Debugger>,
    ) -> io::Result<(Self, [Page; 2])> {
        let (pages, page_file) = Page::shared_pair(config.shape)?;
        let (reply, reply_file) = SharedReply::create()?;
        let ((child_calls, calls), (statuses, child_statuses)) = (io::pipe()?, os::pipe_to_poll()?);
        let files = [
            page_file.as_fd(),
            reply_file.as_fd(),
            child_calls.as_fd(),
            child_statuses.as_fd(),
        ];
        let job = Job::Seat(seat, Box::new(config));
        let started = starter.start(confinement, job, &files, None)?;
        let meter = UsageMeter::new(&started.process, confinement);
        let is_debugged = Arc::default();
        if let Some(debugger) = debugger {
            debugger.attach(started.socket, Arc::clone(&is_debugged))?;
        }
        // From here on, nothing that a child does may block the referee.
        os::never_block(&calls)?;
        os::never_block_after_poll(&statuses)?;
        let seat = Self {
            process: started.process,
            is_sandboxed: confinement.is_sandboxed(),
            calls,
            statuses,
            output: Some(started.output),
            reply,
            meter,
            overdraft: Overdraft::new(os::CLOCK_ERROR),
            log,
            tail: Tail::default(),
            stop,
            abilities: Abilities::ONE_GAME,
            is_debugged,
            quick_batches: None,
            pin: None,
        };
        Ok((seat, pages))
    }

    pub fn await_load(&mut self, allowance: Duration) -> Result<(), SeatError> {
        let mut loaded = self.wait(1, allowance);
        if let Err(SeatError::Fault { fault, .. }) = &mut loaded
            && fault.kind == FaultKind::Timeout
        {
            fault.message = format!("did not load within --load-time: {}", fault.message);
        }
        loaded?;
        self.note_load();
        Ok(())
    }

    fn note_load(&mut self) {
        self.meter.mark_loaded();
        self.abilities = Abilities::from_word(self.reply.abilities.load(Relaxed));
    }

    /// Waits for the child's word that it is done, and gives the CPU time that it took.
    fn wait(&mut self, requests: usize, allowance: Duration) -> Result<Duration, SeatError> {
        let mut watchdog = Watchdog::new(&self.meter, requests, allowance);
        let fault = loop {
            let answered = self.poll(watchdog.tick());
            let is_debugged = self.is_debugged.load(Relaxed);
            if answered {
                let mut status = [0];
                match self.statuses.read(&mut status) {
                    Ok(1) if status == [DONE] && is_debugged => return Ok(Duration::ZERO),
                    Ok(1) if status == [DONE] => match watchdog.finish(&mut self.meter) {
                        Ok(spent) => return Ok(spent),
                        Err(fault) => break fault,
                    },
                    Ok(1) => break self.reply.load_fault(status[0]),
                    _ => break self.cause_of_death(),
                }
            }
            if self.stop.load(Relaxed) {
                return Err(SeatError::Stopped);
            }
            if !is_debugged
                && let Err(fault) =
                    watchdog.check(&mut self.meter, self.reply.running.load(Relaxed))
            {
                break fault;
            }
        };
        let running = self.reply.running.load(Relaxed);
        Err(SeatError::Fault {
            request: watchdog.late_request().unwrap_or(running) as usize,
            fault: self.explain(fault),
        })
    }

    /// What a batch that took `spent` costs on the game's clock.
    fn charge(&mut self, batch: &Batch, spent: Duration) -> Result<Duration, SeatError> {
        let Some(left) = batch.time_left else {
            return Ok(spent);
        };
        if !matches!(batch.page.requests().get(0), Request::Choose(_)) {
            self.overdraft.clear();
            return Ok(spent);
        }
        let charged = self.overdraft.charge(spent, left);
        charged.ok_or_else(|| SeatError::Fault {
            request: 0,
            fault: self.explain(took_over(left)),
        })
    }

    fn pin_if_quick(&mut self, spent: Duration) {
        let Some(count) = &self.quick_batches else {
            return;
        };
        let before = count.load(Relaxed);
        let streak = if spent < QUICK.0 {
            (before + 1).min(QUICK.1)
        } else {
            0
        };
        // A write at every batch would make the workers' caches contend.
        if streak != before {
            count.store(streak, Relaxed);
        }
        if self.pin.as_ref().is_some_and(|pin| !pin.is_this_threads()) {
            self.unpin();
        }
        if streak == QUICK.1 && self.pin.is_none() {
            self.pin = os::CorePin::for_this_thread();
            if let Some(pin) = &self.pin {
                self.meter.processes().for_each(|id| pin.hold(id));
            }
        }
    }

    /// Lets the seat, and the thread that it was pinned with, use every core again.
    fn unpin(&mut self) {
        if let Some(pin) = self.pin.take() {
            self.meter.processes().for_each(|id| pin.release(id));
        }
    }

    /// Takes in some of the child's output, and says whether it has answered or gone.
    fn poll(&mut self, timeout: Duration) -> bool {
        let output = self.output.as_ref().map(AsFd::as_fd);
        let [answered, printed] = os::poll(self.statuses.as_fd(), output, timeout);
        if printed {
            self.read_output();
        }
        answered
    }

    fn read_output(&mut self) {
        // As much as a pipe holds, so one read empties it.
        let mut bytes = [0; 1 << 16];
        match self.output.as_mut().map(|pipe| pipe.read(&mut bytes)) {
            Some(Ok(count @ 1..)) => {
                let mut printed = &bytes[..count];
                // The options in it are the arena's, so it tells the bot's author nothing.
                if printed.starts_with(JAVA_NOTICE) {
                    let mut parts = printed.splitn(2, |&byte| byte == b'\n');
                    printed = parts.nth(1).unwrap_or_default();
                }
                if !printed.is_empty() {
                    self.log.write(printed);
                    self.tail.push(printed);
                }
            }
            _ => self.output = None,
        }
    }

    fn cause_of_death(&mut self) -> Fault {
        let status = self.process.kill();
        self.poll(Duration::ZERO);
        let message = match status.map(|status| (status.code(), status)) {
            Some((Some(os::OUT_OF_MEMORY), _)) => return self.meter.out_of_memory(),
            Some((Some(os::OUT_OF_STACK), _)) => "overflowed its stack".to_owned(),
            Some((_, status)) => os::describe_exit(status),
            None => "died".to_owned(),
        };
        Fault::new(FaultKind::Crash, message)
    }
}

impl Seat for ChildSeat {
    fn answer(&mut self, batch: &Batch, answers: &mut [u32]) -> Result<Duration, SeatError> {
        let call = Call {
            page: batch.page.index().into(),
            requests: batch.page.count() as u32,
            time_left: clock_nanoseconds(batch.time_left),
        };
        self.reply.running.store(0, Relaxed);

        // If the child is gone or deaf, the wait finds out how.
        let _ = self.calls.write(bytemuck::bytes_of(&call));
        let spent = self.wait(batch.page.count(), batch.allowance);
        let mut spent = spent.and_then(|spent| self.charge(batch, spent));
        if let Err(SeatError::Fault { fault, .. }) = &mut spent
            && fault.kind == FaultKind::Timeout
            && batch.time_left == Some(batch.allowance)
        {
            fault.message = format!("ran out of game time: {}", fault.message);
        }
        self.reply.load_answers(answers);
        if let Ok(spent) = spent {
            match batch.page.requests().purpose() {
                Purpose::Reload(_) => self.note_load(),
                _ => self.pin_if_quick(spent),
            }
        }
        spent
    }

    fn abilities(&self) -> Abilities {
        self.abilities
    }

    fn become_idle(&mut self) -> u64 {
        self.unpin();
        self.meter.memory_used()
    }

    fn become_busy(&mut self, log: &Arc<Log>, quick_batches: Option<Arc<AtomicU32>>) {
        (self.log, self.tail) = (log.clone(), Tail::default());
        self.quick_batches = quick_batches;
        // Before the bot loads, so that the process forked for it inherits the pin.
        self.pin_if_quick(Duration::ZERO);
    }

    fn memory_growth(&mut self) -> u64 {
        self.meter.memory_growth()
    }

    fn explain(&mut self, mut fault: Fault) -> Fault {
        self.process.kill();
        self.poll(Duration::ZERO);
        self.tail.add_to(&mut fault);
        // The kernel tells only the bot of a refusal, so its own words are all that there is to go by.
        let refusals = ["Permission denied", "Operation not permitted"];
        if matches!(fault.cause, Cause::Unknown | Cause::Declined)
            && refusals.iter().any(|words| fault.message.contains(words))
        {
            fault.cause = Cause::Forbidden;
            if self.is_sandboxed && fault.message.contains(refusals[0]) {
                let first_line = fault.message.find('\n').unwrap_or(fault.message.len());
                fault.message.insert_str(first_line, REFUSED_FILE);
            }
        }
        fault
    }
}
