//! A program with a pipe each way. Its standard error is the seat's, and so reaches the bot's log.
//!
//! Nothing here keeps time: the referee watches the seat with all that it started.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::thread;
use std::time::Duration;

use arena_core::end::{Fault, FaultKind};

use crate::os::describe_exit;

/// The longest line that a program may write, in bytes.
const MAX_LINE_BYTES: usize = 1 << 16;

pub struct Process {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    line: Vec<u8>,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self, Fault> {
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.map_err(|error| cannot_start(command, &error))?;
        Ok(Self {
            input: child.stdin.take().expect("it is piped"),
            output: BufReader::new(child.stdout.take().expect("it is piped")),
            child,
            line: Vec::new(),
        })
    }

    /// If the program has gone, the next read tells how, after any last words.
    pub fn write(&mut self, bytes: &[u8]) {
        let _ = self.input.write_all(bytes);
    }

    /// The next line, with its line feed if it has one.
    pub fn read_line(&mut self) -> Result<&[u8], Fault> {
        self.line.clear();
        let mut bounded = (&mut self.output).take(MAX_LINE_BYTES as u64 + 1);
        match bounded.read_until(b'\n', &mut self.line) {
            Ok(1..=MAX_LINE_BYTES) => Ok(&self.line),
            Ok(0) | Err(_) => Err(self.cause_of_silence()),
            Ok(_) => Err(Fault::new(
                FaultKind::IllegalMove,
                format!("wrote a line of over {MAX_LINE_BYTES} bytes"),
            )),
        }
    }

    fn cause_of_silence(&mut self) -> Fault {
        let message = match self.await_exit() {
            Some(status) => describe_exit(status),
            None => "closed its standard output".to_owned(),
        };
        Fault::new(FaultKind::Crash, message)
    }

    /// A dying process closes its pipes a moment before it has a status.
    fn await_exit(&mut self) -> Option<ExitStatus> {
        (0..500).find_map(|_| {
            thread::sleep(Duration::from_millis(1));
            self.child.try_wait().ok()?
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn cannot_start(command: &Command, error: &io::Error) -> Fault {
    let remedy = match (error.kind(), error.raw_os_error()) {
        (io::ErrorKind::NotFound, _) => "check the interpreter that its first line names",
        (_, Some(libc::ENOEXEC)) => "give it a `#!` line, or put its interpreter first",
        _ => "make it executable, or put its interpreter first",
    };
    let program = command.get_program().display();
    let message = format!("cannot start {program}: {error}; {remedy}");
    Fault::new(FaultKind::Crash, message)
}
