//! Frames to a Python bot's process, and its answers. sdk/python/arena_player.py describes them.

use std::io::{PipeReader, Read};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use arena_core::end::Fault;
use serde::Deserialize;
use serde_json::Value;

use crate::bot_side::program::illegal;
use crate::bot_side::program::message;
use crate::bot_side::program::process::Process;

/// Room for the answers to a full batch, or for a whole traceback.
const MAX_LINE_BYTES: usize = 1 << 20;
/// How often the referee learns which request of a long batch is in hand.
const PROGRESS_PERIOD: Duration = Duration::from_millis(4);

/// What a bot may ask for in the middle of a decision.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    After,
    State,
}

#[derive(Deserialize)]
struct Reply {
    #[serde(default)]
    answers: Vec<Value>,
    ask: Option<Question>,
    #[serde(default)]
    slot: usize,
}

/// The start of a frame of this kind.
pub fn header(kind: u8, number: usize) -> [u8; 5] {
    let [a, b, c, d] = (number as u32).to_le_bytes();
    [kind, a, b, c, d]
}

pub struct Connection {
    pub process: Process,
    /// Gets a byte as each part of a frame begins. It never blocks.
    progress: PipeReader,
}

impl Connection {
    pub fn new(mut process: Process, progress: PipeReader) -> Self {
        process.max_line_bytes = MAX_LINE_BYTES;
        Self { process, progress }
    }

    /// Reads the answers to the frame that was just written. `requests` has the index in the batch
    /// of each of its parts, and `running` is kept at the one in hand. `reply_to` gives the line
    /// that answers a question about a slot.
    pub fn read_answers(
        &mut self,
        requests: &[u32],
        running: &AtomicU32,
        reply_to: &mut dyn FnMut(Question, usize) -> Option<Vec<u8>>,
    ) -> Result<Vec<Value>, Fault> {
        let (is_tracked, mut begun) = (requests.len() > 1, 0);
        running.store(requests[0], Relaxed);
        loop {
            let mut has_answered = !is_tracked;
            while !has_answered {
                has_answered = self.process.await_output(PROGRESS_PERIOD);
                begun += self
                    .progress
                    .read(&mut [0; crate::wire::MAX_LIVE_GAMES])
                    .unwrap_or(0);
                running.store(requests[begun.clamp(1, requests.len()) - 1], Relaxed);
            }
            let reply: Reply = message::parse(self.process.read_line()?)?;
            match reply
                .ask
                .and_then(|question| reply_to(question, reply.slot))
            {
                Some(line) => self.process.write(&line),
                None if reply.answers.len() == requests.len() => return Ok(reply.answers),
                None => return Err(illegal("wrote to the arena's own channel")),
            }
        }
    }
}
