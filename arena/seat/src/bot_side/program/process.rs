//! A program with a pipe each way. Its standard error is the seat's, and so reaches the bot's log.
//!
//! Nothing here keeps time: the referee watches the seat with all that it started.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::process::{Child, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use arena_core::end::{Fault, FaultKind};
use arena_os::{self as os, AsFd, describe_exit};

/// The longest line that a program may write, in bytes.
const MAX_LINE_BYTES: usize = 1 << 16;
/// How long to wait for the status of a program that has closed its output.
const EXIT_WAIT: Duration = Duration::from_millis(400);

/// What can say how a program ended, once its output has closed.
pub trait Exit: Send {
    fn await_exit(&mut self) -> Option<ExitStatus>;
}

/// A child that is killed when this is dropped.
pub struct OwnedChild(Child);

impl OwnedChild {
    /// Consumes the command, which holds the child's ends of its pipes.
    pub fn spawn(mut command: Command) -> Result<Self, Fault> {
        command
            .spawn()
            .map(Self)
            .map_err(|error| cannot_start(&command, &error))
    }
}

impl Exit for OwnedChild {
    /// A dying process closes its pipes a moment before it has a status.
    fn await_exit(&mut self) -> Option<ExitStatus> {
        let began = Instant::now();
        let mut tries = (0..).take_while(|&tried| tried < 20 || began.elapsed() < EXIT_WAIT);
        tries.find_map(|_| {
            thread::sleep(Duration::from_millis(1));
            self.0.try_wait().ok()?
        })
    }
}

impl Drop for OwnedChild {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// A pipe to a program, and one from it.
pub fn pipes() -> Result<[(PipeReader, PipeWriter); 2], Fault> {
    let both = || Ok([io::pipe()?, os::pipe_to_poll()?]);
    both().map_err(|error: io::Error| {
        Fault::new(FaultKind::Crash, format!("cannot make a pipe: {error}"))
    })
}

/// The fault of a program whose output has closed.
pub fn cause_of_silence(program: &mut dyn Exit) -> Fault {
    let message = match program.await_exit() {
        Some(status) => describe_exit(status),
        None => "closed its standard output".to_owned(),
    };
    Fault::new(FaultKind::Crash, message)
}

pub struct Process {
    exit: Box<dyn Exit>,
    input: PipeWriter,
    output: BufReader<PipeReader>,
    line: Vec<u8>,
    pub max_line_bytes: usize,
}

impl Process {
    pub fn start(mut command: Command) -> Result<Self, Fault> {
        let [(their_input, input), (output, their_output)] = pipes()?;
        command.stdin(their_input).stdout(their_output);
        Ok(Self::new(
            Box::new(OwnedChild::spawn(command)?),
            input,
            output,
        ))
    }

    pub fn new(exit: Box<dyn Exit>, input: PipeWriter, output: PipeReader) -> Self {
        Self {
            exit,
            input,
            output: BufReader::new(output),
            line: Vec::new(),
            max_line_bytes: MAX_LINE_BYTES,
        }
    }

    /// Waits up to this long for the program to write or to go, and says whether it has.
    pub fn await_output(&self, timeout: Duration) -> bool {
        !self.output.buffer().is_empty()
            || os::poll(self.output.get_ref().as_fd(), None, timeout)[0]
    }

    /// If the program has gone, the next read tells how, after any last words.
    pub fn write(&mut self, bytes: &[u8]) {
        let _ = self.input.write_all(bytes);
    }

    /// The next line, with its line feed if it has one.
    pub fn read_line(&mut self) -> Result<&[u8], Fault> {
        self.line.clear();
        let max = self.max_line_bytes;
        let mut bounded = (&mut self.output).take(max as u64 + 1);
        match bounded.read_until(b'\n', &mut self.line) {
            Ok(0) | Err(_) => Err(cause_of_silence(&mut *self.exit)),
            Ok(count) if count <= max => Ok(&self.line),
            Ok(_) => Err(Fault::new(
                FaultKind::IllegalMove,
                format!("wrote a line of over {max} bytes"),
            )),
        }
    }
}

fn cannot_start(command: &Command, error: &io::Error) -> Fault {
    let remedy = os::remedy_for_start(error);
    let program = command.get_program().display();
    let message = format!("cannot start {program}: {error}; {remedy}");
    Fault::new(FaultKind::Crash, message)
}
