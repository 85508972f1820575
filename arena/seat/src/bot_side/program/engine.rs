//! A program that takes a command a line and replies with `=` or `?`, as in GTP and QTP.

use std::io::{self, Write};

use arena_core::end::Fault;

use super::process::Process;
use super::{excerpt, illegal, unfit};
use crate::qtp::{COLOURS, Reply};

/// How many lines an engine may write before a reply.
const MAX_CHATTER_LINES: usize = 100_000;

pub struct Engine(pub Process);

impl Engine {
    /// Lines that are no reply, such as comments and the rest of a long one, go to the log.
    pub fn ask(&mut self, command: &str) -> Result<Reply, Fault> {
        self.0.write(format!("{command}\n").as_bytes());
        for _ in 0..MAX_CHATTER_LINES {
            let line = self.0.read_line()?;
            match Reply::parse(line) {
                Some(reply) => return Ok(reply),
                None if line.trim_ascii().is_empty() => {}
                None => drop(io::stderr().write_all(line)),
            }
        }
        Err(illegal(format!(
            "wrote {MAX_CHATTER_LINES} lines without a reply to `{command}`"
        )))
    }

    pub fn tell(&mut self, command: &str) -> Result<(), Fault> {
        match self.ask(command)? {
            Reply::Success(_) => Ok(()),
            Reply::Failure(why) => Err(unfit(format!("refused `{command}`: {}", excerpt(&why)))),
        }
    }

    /// The text of the engine's move for a seat.
    pub fn generate_move(&mut self, seat: usize) -> Result<String, Fault> {
        let command = format!("genmove {}", COLOURS[seat]);
        match self.ask(&command)? {
            Reply::Success(text) => Ok(excerpt(&text)),
            Reply::Failure(why) => Err(illegal(format!("refused `{command}`: {}", excerpt(&why)))),
        }
    }
}
