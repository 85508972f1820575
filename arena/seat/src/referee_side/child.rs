//! The referee's side of a seat in a child process. Nothing that the child sends is trusted.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use arena_core::end::{Cause, Fault, FaultKind};
use arena_core::limits::clock_nanoseconds;
use sendfd::SendWithFd;

use super::debugger::Debugger;
use super::log::{Log, Tail};
use super::seat::{Batch, Seat, SeatError};
use super::watchdog::{UsageMeter, Watchdog};
use crate::os;
use crate::sandbox::Confinement;
use crate::wire::config::{SEAT_ARGUMENT, SeatConfig};
use crate::wire::reply::{Call, DONE, SharedReply};
use crate::wire::{Abilities, Page, Purpose};

/// A bot whose batches take less than this, so many times in a row, has no use for a second core.
const QUICK: (Duration, u32) = (Duration::from_millis(1), 32);

/// A child and all that it started, killed when this is dropped.
struct Process {
    child: Child,
    status: Option<ExitStatus>,
}

impl Process {
    fn kill(&mut self) -> Option<ExitStatus> {
        if self.status.is_none() {
            os::kill_group(&self.child);
            // With the sandbox off, the child may have left its group.
            self.status = self.child.kill().and_then(|()| self.child.wait()).ok();
            os::reap_group(&self.child);
        }
        self.status
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

pub struct ChildSeat {
    process: Process,
    /// Batches are called for, and answered, through pipes, which cost half as much as a socket.
    calls: PipeWriter,
    statuses: PipeReader,
    /// The child's standard output and error, until it closes them.
    output: Option<PipeReader>,
    reply: SharedReply,
    meter: UsageMeter,
    log: Arc<Log>,
    tail: Tail,
    stop: Arc<AtomicBool>,
    pub may_pin: bool,
    abilities: Abilities,
    /// How many batches in a row were quick.
    streak: u32,
    pin: Option<Arc<os::CorePin>>,
    /// Set once the bot has stopped in a debugger. No limit of time holds from then on.
    is_debugged: Arc<AtomicBool>,
}

impl ChildSeat {
    /// Starts the process, which then loads its bot. [`await_load`](Self::await_load) comes next.
    pub fn spawn(
        program: &Path,
        config: &SeatConfig,
        seat: usize,
        confinement: &Confinement,
        log: Arc<Log>,
        stop: Arc<AtomicBool>,
        debugger: Option<&Debugger>,
    ) -> io::Result<(Self, [Page; 2])> {
        os::allow_many_files();
        let (pages, page_file) = Page::shared_pair(config.shape)?;
        let (reply, reply_file) = SharedReply::create()?;
        let (mut socket, child_socket) = UnixStream::pair()?;
        let ((child_calls, calls), (statuses, child_statuses)) = (io::pipe()?, io::pipe()?);
        let (output, child_output) = io::pipe()?;
        let mut command = Command::new(program);
        confinement.prepare(&mut command);
        if confinement.starts_processes {
            os::adopt_orphans();
        }
        let child = command
            .arg0("arena")
            .arg(SEAT_ARGUMENT)
            .stdin(OwnedFd::from(child_socket))
            .stdout(child_output.try_clone()?)
            .stderr(child_output)
            // Its own group keeps Ctrl-C from it, and lets one signal reach all that it starts.
            .process_group(0)
            .spawn()?;
        // It holds the child's ends of the socket and the pipe.
        drop(command);
        let meter = UsageMeter::new(child.id(), confinement);
        let process = Process {
            child,
            status: None,
        };

        let json = serde_json::to_vec(&(seat, config, confinement))?;
        let files = [
            page_file.as_raw_fd(),
            reply_file.as_raw_fd(),
            child_calls.as_raw_fd(),
            child_statuses.as_raw_fd(),
        ];
        socket.send_with_fd(&(json.len() as u32).to_le_bytes(), &files)?;
        socket.write_all(&json)?;
        let is_debugged = Arc::default();
        if let Some(debugger) = debugger {
            debugger.attach(socket, Arc::clone(&is_debugged))?;
        }
        // From here on, nothing that a child does may block the referee.
        os::never_block(&calls)?;
        os::never_block(&statuses)?;
        let seat = Self {
            process,
            calls,
            statuses,
            output: Some(output),
            reply,
            meter,
            log,
            tail: Tail::default(),
            stop,
            may_pin: false,
            abilities: Abilities::ONE_GAME,
            is_debugged,
            streak: 0,
            pin: None,
        };
        Ok((seat, pages))
    }

    pub fn await_load(&mut self, allowance: Duration) -> Result<(), SeatError> {
        self.wait(1, allowance)?;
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
        Err(SeatError::Fault {
            request: self.reply.running.load(Relaxed) as usize,
            fault: self.explain(fault),
        })
    }

    fn pin_if_quick(&mut self, spent: Duration) {
        self.streak = if spent < QUICK.0 {
            self.streak.saturating_add(1)
        } else {
            0
        };
        if self.may_pin && self.streak >= QUICK.1 && self.pin.is_none() {
            self.pin = os::CorePin::for_this_thread().inspect(|pin| self.meter.hold_to(pin));
        }
    }

    /// Takes in some of the child's output, and says whether it has answered or gone.
    fn poll(&mut self, timeout: Duration) -> bool {
        let output = self.output.as_ref().map_or(-1, AsRawFd::as_raw_fd);
        let [answered, printed] = os::poll([self.statuses.as_raw_fd(), output], timeout);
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
                self.log.write(&bytes[..count]);
                self.tail.push(&bytes[..count]);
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
        let mut spent = self.wait(batch.page.count(), batch.allowance);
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
        if let Some(pin) = self.pin.take() {
            self.meter.free_from(&pin);
        }
        self.meter.memory_used()
    }

    fn become_busy(&mut self, log: &Arc<Log>) {
        (self.log, self.tail, self.streak) = (log.clone(), Tail::default(), 0);
    }

    fn memory_growth(&mut self) -> u64 {
        self.meter.memory_growth()
    }

    fn explain(&mut self, mut fault: Fault) -> Fault {
        self.process.kill();
        self.poll(Duration::ZERO);
        let last_words = self.tail.text();
        // A panic's own message says more than the backtrace that follows it.
        if !last_words.is_empty() && fault.kind != FaultKind::Panic {
            fault.message = format!("{}; its last output: {last_words}", fault.message);
        }
        // The kernel tells only the bot of a refusal, so its own words are all that there is to go by.
        let refusals = ["Permission denied", "Operation not permitted"];
        if matches!(fault.cause, Cause::Unknown | Cause::Declined)
            && refusals.iter().any(|words| fault.message.contains(words))
        {
            fault.cause = Cause::Forbidden;
        }
        fault
    }
}
