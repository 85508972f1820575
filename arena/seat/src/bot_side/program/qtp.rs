//! Drives a Quoridor engine through the Quoridor Text Protocol.
//!
//! The engine is never trusted with the rules: it gets only legal moves and well-formed commands,
//! and the referee's board decides all else.

use std::io::{self, Write};

use arena_core::end::Fault;
use games::quoridor::Quoridor;
use games::{Game, Rng};

use super::process::Process;
use super::{excerpt, illegal, index_of, unfit};
use crate::bot_side::driver::{Decision, Driver};
use crate::qtp::{self, COLOURS, Reply};
use crate::wire::Abilities;
use crate::wire::config::{SeatConfig, options};

/// How many lines an engine may write before a reply.
const MAX_CHATTER_LINES: usize = 100_000;

pub struct QtpDriver {
    process: Process,
    seat: usize,
    start: Quoridor,
    /// How many of the game's moves are on the engine's board.
    known: usize,
}

impl QtpDriver {
    /// Also sets up a board, so that an engine that refuses this one is left out.
    pub fn load(process: Process, config: &SeatConfig, seat: usize) -> Result<Self, Fault> {
        let mut driver = Self {
            process,
            seat,
            start: Quoridor::new(&options(&config.game_options))
                .map_err(|error| unfit(error.to_string()))?,
            known: 0,
        };
        driver.ask("name")?;
        driver.set_up()?;
        Ok(driver)
    }

    /// Lines that are no reply, such as comments and the rest of a long one, go to the log.
    fn ask(&mut self, command: &str) -> Result<Reply, Fault> {
        self.process.write(format!("{command}\n").as_bytes());
        for _ in 0..MAX_CHATTER_LINES {
            let line = self.process.read_line()?;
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

    fn tell(&mut self, command: &str) -> Result<(), Fault> {
        match self.ask(command)? {
            Reply::Success(_) => Ok(()),
            Reply::Failure(why) => Err(unfit(format!("refused `{command}`: {}", excerpt(&why)))),
        }
    }

    /// Neither of the first two commands refills the stocks, so `walls` comes last.
    fn set_up(&mut self) -> Result<(), Fault> {
        self.known = 0;
        self.tell(&format!("boardsize {}", self.start.size()))?;
        self.tell("clear_board")?;
        self.tell(&format!("walls {}", self.start.walls_left(0)))
    }
}

impl Driver for QtpDriver {
    fn start(&mut self, _: usize, _: &[u8; 32]) -> Result<(), Fault> {
        self.set_up()
    }

    fn choose(&mut self, _: usize, decision: &Decision) -> Result<u32, Fault> {
        // These include the engine's own moves, where the opening or the rules chose them.
        let history = decision.history::<Quoridor>();
        for (number, &played) in history.iter().enumerate().skip(self.known) {
            self.tell(&qtp::play_command(number % 2, played))?;
        }
        self.known = history.len() + 1;

        let command = format!("genmove {}", COLOURS[self.seat]);
        let text = match self.ask(&command)? {
            Reply::Success(text) => excerpt(&text),
            Reply::Failure(why) => {
                return Err(illegal(format!("refused `{command}`: {}", excerpt(&why))));
            }
        };
        let view = &decision.view::<Quoridor>();
        let game = Quoridor::from_view(view, self.seat, history, &mut Rng::from_number(0));
        let chosen = game.parse_move(qtp::without_remarks(&text));
        index_of(decision.moves::<Quoridor>(), chosen)
    }

    fn end(&mut self, _: usize) -> Result<(), Fault> {
        Ok(())
    }

    fn abilities(&self) -> Abilities {
        Abilities::ONE_GAME
    }
}
