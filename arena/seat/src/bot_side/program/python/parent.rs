//! The interpreter that imports a bot's libraries once, and forks a process for each match. Where
//! there is no fork, it plays one match itself. sdk/python/arena_parent.py is the other end.

use std::collections::BTreeMap;
use std::env;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{self, Path};
use std::process::{Command, ExitStatus};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arena_core::end::Fault;
use arena_os::{self as os, AsFd, BorrowedFd, OwnedFd, Socket};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::connection::Connection;
use crate::bot_side::driver::unfit;
use crate::bot_side::program::message::{self, Noted};
use crate::bot_side::program::process::{Exit, OwnedChild, Process, cause_of_silence, pipes};

macro_rules! source {
    ($name:literal) => {
        include_str!(concat!("../../../../../../sdk/python/", $name, ".py"))
    };
}

macro_rules! modules {
    ($($name:literal),*) => { BTreeMap::from([$(($name, source!($name))),*]) };
}

fn modules() -> BTreeMap<&'static str, &'static str> {
    modules![
        "arena_batch",
        "arena_channel",
        "arena_course",
        "arena_debugger",
        "arena_game",
        "arena_game_turn",
        "arena_host",
        "arena_imports",
        "arena_kaggle",
        "arena_libraries",
        "arena_locks",
        "arena_options",
        "arena_parent",
        "arena_player",
        "arena_refusals",
        "arena_seeding",
        "arena_system",
        "arena_turn",
        "Backgammon",
        "BG_Competition",
        "flipped_agent"
    ]
}

/// A handle to the interpreter, which is killed when the last one is dropped.
#[derive(Clone)]
pub struct Parent(Arc<Mutex<Interpreter>>);

struct Interpreter {
    child: OwnedChild,
    control: BufReader<Socket>,
}

/// How the forked process ended.
#[derive(Deserialize)]
struct Killed {
    status: i32,
    /// Whether it left no process and no file behind.
    clean: bool,
}

impl Interpreter {
    fn exchange<T: DeserializeOwned>(&mut self, order: &[u8]) -> Result<T, Fault> {
        // If the interpreter has gone, the read tells how.
        let _ = self.control.get_mut().write_all(order);
        let mut line = Vec::new();
        match self.control.read_until(b'\n', &mut line) {
            Ok(1..) => message::parse(&line),
            _ => Err(cause_of_silence(&mut self.child)),
        }
    }
}

fn system(error: io::Error) -> Fault {
    unfit(format!("cannot connect to Python: {error}"))
}

impl Parent {
    /// Returns once the libraries are imported.
    pub fn start(mut python: Command, file: &Path) -> Result<Self, Fault> {
        python.args([
            "-u",
            "-X",
            "faulthandler",
            "-c",
            source!("boot"),
            "arena_parent",
        ]);
        python.arg(file).current_dir(file.parent().unwrap_or(file));
        python.env("PYTHONIOENCODING", "utf-8:backslashreplace");
        if let Some(path) = env::var_os("PYTHONPATH") {
            // It was meant from the user's working folder.
            let folders = env::split_paths(&path).flat_map(path::absolute);
            python.env("PYTHONPATH", env::join_paths(folders).unwrap_or_default());
        }
        let (control, theirs) = Socket::pair().map_err(system)?;
        python.stdin(OwnedFd::from(theirs)).stdout(io::stderr());
        // As the parent of the bot's orphans, it can tell whether any process outlived a match.
        os::let_adopt_orphans(&mut python);
        let mut interpreter = Interpreter {
            child: OwnedChild::spawn(python)?,
            control: BufReader::new(control),
        };
        let mut line = serde_json::to_vec(&modules()).expect("they are plain text");
        line.push(b'\n');
        let Noted {} = interpreter.exchange(&line)?;
        Ok(Self(Arc::new(Mutex::new(interpreter))))
    }

    fn lock(&self) -> MutexGuard<'_, Interpreter> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Each process gets new pipes, in which the last cannot have left a note.
    pub fn fork(&self, console: Option<BorrowedFd>) -> Result<Connection, Fault> {
        let [(their_requests, requests), (answers, their_answers)] = pipes()?;
        let (progress, their_progress) = io::pipe().map_err(system)?;
        os::never_block(&progress).map_err(system)?;
        let mut files = vec![
            their_requests.as_fd(),
            their_answers.as_fd(),
            their_progress.as_fd(),
        ];
        files.extend(console);
        os::send_files(self.lock().control.get_ref(), b"F", &files).map_err(system)?;
        let process = Process::new(Box::new(self.clone()), requests, answers);
        Ok(Connection::new(process, progress))
    }

    pub fn kill_child_cleanly(&self) -> Result<(), Fault> {
        match self.lock().exchange(b"K")? {
            Killed { clean: true, .. } => Ok(()),
            Killed { .. } => Err(unfit("it left a process or a file behind")),
        }
    }
}

impl Exit for Parent {
    fn await_exit(&mut self) -> Option<ExitStatus> {
        let mut interpreter = self.lock();
        match interpreter.exchange(b"K") {
            Ok(Killed { status, .. }) => Some(os::status_from_number(status)),
            Err(_) => interpreter.child.await_exit(),
        }
    }
}
