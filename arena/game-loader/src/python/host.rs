//! The Python process of one game and one thread. sdk/python/arena_game_host.py is the other end.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::mem;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use arena_os::{Interpreter, OwnedFd, SharedCore, Socket};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::clock;
use crate::file::GameFile;

/// The process writes a line each second, unless it is stuck where Python cannot interrupt it.
const SILENCE: Duration = Duration::from_secs(60);

macro_rules! source {
    ($name:literal) => {
        include_str!(concat!("../../../../sdk/python/", $name, ".py"))
    };
}

macro_rules! modules {
    ($($name:literal),*) => { BTreeMap::from([$(($name, source!($name))),*]) };
}

/// What a game says of itself as it loads.
#[derive(Deserialize)]
pub struct About {
    pub summary: String,
    /// Each key with its default.
    pub options: Vec<[String; 2]>,
}

pub struct Host {
    /// Of the game's source.
    hash: String,
    process: Mutex<Process>,
    has_failed: AtomicBool,
    next_number: AtomicU64,
    /// The numbers of the games that nobody holds any more.
    forgotten: Mutex<Vec<u64>>,
}

struct Process {
    child: Child,
    socket: BufReader<Socket>,
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

thread_local!(static HOSTS: RefCell<Vec<Arc<Host>>> = const { RefCell::new(Vec::new()) });

impl Host {
    /// This thread's process for a game. An error completes the words "the game".
    pub fn of_this_thread(file: &GameFile) -> Result<Arc<Self>, String> {
        let known = HOSTS.with_borrow_mut(|hosts| {
            hosts.retain(|host| !host.has_failed.load(Relaxed));
            hosts.iter().find(|host| host.hash == file.hash).cloned()
        });
        known.map_or_else(|| Ok(Self::start(file, 0)?.0.keep()), Ok)
    }

    /// Makes this the process of this thread.
    pub fn keep(self) -> Arc<Self> {
        let host = Arc::new(self);
        HOSTS.with_borrow_mut(|hosts| hosts.push(host.clone()));
        host
    }

    /// `hash_seed` decides the order of sets. Every process that plays has the seed 0.
    pub fn start(file: &GameFile, hash_seed: u32) -> Result<(Self, About), String> {
        let python = Interpreter::for_bots().map_err(|cause| format!("needs Python: {cause}"))?;
        let mut command = Command::new(python.executable);
        arena_os::hide_window(&mut command);
        command.args([
            "-u",
            "-c",
            source!("boot"),
            "arena_game_host",
            &file.file_name(),
        ]);
        command.env("PYTHONHASHSEED", hash_seed.to_string());
        command
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .env("PYTHONUTF8", "1");
        // What a run does not keep, a game must not find: no module or data by a relative path.
        command.env_remove("PYTHONPATH").current_dir("/");
        let process =
            Process::start(command).map_err(|error| format!("cannot start Python: {error}"))?;
        let host = Self {
            hash: file.hash.clone(),
            process: Mutex::new(process),
            has_failed: AtomicBool::new(false),
            next_number: AtomicU64::new(0),
            forgotten: Mutex::default(),
        };
        host.exchange::<()>(&modules![
            "arena_channel",
            "arena_game",
            "arena_game_arrays",
            "arena_game_board",
            "arena_game_check",
            "arena_game_host",
            "arena_game_search",
            "arena_options",
            "arena_system"
        ])?;
        let about = host.ask("load", [&file.source])?;
        Ok((host, about))
    }

    /// Asks a question that is about no game in progress. `arguments` is a sequence.
    pub fn ask<T: DeserializeOwned>(
        &self,
        question: &str,
        arguments: impl Serialize,
    ) -> Result<T, String> {
        self.ask_about(question, arguments, || ())
    }

    /// Asks a question about the games that `games` lists.
    pub fn ask_about<T: DeserializeOwned, G: Serialize>(
        &self,
        question: &str,
        arguments: impl Serialize,
        games: impl FnOnce() -> G,
    ) -> Result<T, String> {
        // First, as listing the games may forget some that this very request makes.
        let forgotten = mem::take(&mut *lock(&self.forgotten));
        self.exchange(&(forgotten, question, arguments, games()))
    }

    fn exchange<T: DeserializeOwned>(&self, request: &impl Serialize) -> Result<T, String> {
        let mut line = serde_json::to_vec(request).expect("a request is plain data");
        line.push(b'\n');
        let reply = lock(&self.process).exchange(&line).and_then(|reply| {
            let unreadable = |error| format!("gave an answer that cannot be read: {error}");
            match reply.strip_prefix(b"!") {
                Some(failure) => Err(serde_json::from_slice(failure).map_err(unreadable)?),
                None => {
                    let (seconds, answer) = serde_json::from_slice(&reply).map_err(unreadable)?;
                    clock::charge(Duration::from_secs_f64(seconds));
                    Ok(answer)
                }
            }
        });
        reply.inspect_err(|_| self.has_failed.store(true, Relaxed))
    }

    pub fn share_core(&self) -> Option<SharedCore> {
        SharedCore::with(&lock(&self.process).child)
    }

    /// The number for a game that the next request makes.
    pub fn new_number(&self) -> u64 {
        self.next_number.fetch_add(1, Relaxed)
    }

    pub fn forget(&self, number: u64) {
        lock(&self.forgotten).push(number);
    }
}

impl Process {
    fn start(mut command: Command) -> io::Result<Self> {
        let (socket, theirs) = Socket::pair()?;
        socket.set_read_timeout(Some(SILENCE))?;
        // What the game prints must not mix with results.
        command.stdin(OwnedFd::from(theirs)).stdout(io::stderr());
        Ok(Self {
            child: command.spawn()?,
            socket: BufReader::with_capacity(1 << 16, socket),
        })
    }

    fn exchange(&mut self, request: &[u8]) -> Result<Vec<u8>, String> {
        // If the process has gone, the read tells how.
        let _ = self.socket.get_mut().write_all(request);
        loop {
            let mut line = Vec::new();
            match self.socket.read_until(b'\n', &mut line) {
                Ok(1) => {}
                Ok(2..) => return Ok(line),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    let _ = self.child.kill();
                    return Err(format!(
                        "hangs: it has not answered for {} s",
                        SILENCE.as_secs()
                    ));
                }
                _ => {
                    let status = self.child.wait().map(|status| status.to_string());
                    return Err(format!("ended its Python ({})", status.unwrap_or_default()));
                }
            }
        }
    }
}
