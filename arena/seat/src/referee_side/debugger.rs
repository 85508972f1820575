//! Relays a Python bot's debugger to the user. sdk/python/arena_debugger.py is the other end.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use arena_os::Socket;

/// The most that a debugger may show before one prompt, in bytes.
const MAX_SHOWN_BYTES: u64 = 16 << 20;

type Prompt = dyn Fn(&str) -> Option<String> + Send + Sync;

/// The user's side of `breakpoint()`. Once a bot has stopped at one, no limit of time holds for it.
#[derive(Clone)]
pub struct Debugger(Arc<Prompt>);

impl Debugger {
    /// `prompt` shows a text that ends in a prompt, and gives the line that the user types. With
    /// `None` the bot plays on, and stops no more. It is called on a thread of its own.
    pub fn new(prompt: impl Fn(&str) -> Option<String> + Send + Sync + 'static) -> Self {
        Self(Arc::new(prompt))
    }

    /// Serves one seat until its socket closes.
    pub(super) fn attach(&self, socket: Socket, has_stopped: Arc<AtomicBool>) -> io::Result<()> {
        let prompt = self.0.clone();
        let relay = move || -> io::Result<()> {
            let mut reader = BufReader::new(&socket);
            loop {
                let mut line = Vec::new();
                (&mut reader)
                    .take(MAX_SHOWN_BYTES)
                    .read_until(b'\n', &mut line)?;
                let mut shown: String = serde_json::from_slice(&line)?;
                has_stopped.store(true, Relaxed);
                // The text is the bot's, and must not steer the terminal.
                shown.retain(|c| !c.is_control() || matches!(c, '\n' | '\t'));
                let typed = prompt(&shown);
                let typed = serde_json::to_string(&typed.as_deref().map(str::trim_end))?;
                writeln!(&socket, "{typed}")?;
            }
        };
        thread::Builder::new().spawn(relay).map(drop)
    }
}
