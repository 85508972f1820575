//! Drives an Othello engine through the Go Text Protocol.
//!
//! As in QTP, the engine gets only legal moves, and the referee's board decides all else.

use std::time::Duration;

use arena_core::end::Fault;
use arena_core::limits::Limits;
use games::othello::{Move, Othello};
use games::{Game, Options};

use super::engine::Engine;
use super::{illegal, index_of, unfit};
use crate::bot_side::driver::{Decision, Driver};
use crate::qtp::COLOURS;
use crate::wire::Abilities;
use crate::wire::config::SeatConfig;

pub struct GtpDriver {
    engine: Engine,
    seat: usize,
    limits: Limits,
    /// The engine's board, and how many of the game's moves are on it.
    board: Othello,
    known: usize,
}

fn first_position() -> Othello {
    Othello::new(&Options::default()).expect("Othello has no options to get wrong")
}

fn not_from_the_start() -> Fault {
    unfit("GTP cannot set up a position; give the moves that lead to it")
}

impl GtpDriver {
    /// Also sets up a board, so that an engine that refuses this one is left out.
    pub fn load(engine: Engine, config: &SeatConfig, seat: usize) -> Result<Self, Fault> {
        let mut driver = Self {
            engine,
            seat,
            limits: config.limits,
            board: first_position(),
            known: 0,
        };
        driver.engine.ask("name")?;
        driver.set_up()?;
        Ok(driver)
    }

    fn set_up(&mut self) -> Result<(), Fault> {
        (self.board, self.known) = (first_position(), 0);
        self.engine.tell("boardsize 8")?;
        self.engine.tell("clear_board")?;
        // GTP counts whole seconds, and an engine need not know its commands for clocks.
        let seconds = |time: Duration| time.as_secs().max(1);
        let settings = match (self.limits.move_time, self.limits.game_time) {
            (Some(time), _) => format!("0 {} 1", seconds(time)),
            (None, Some(time)) => format!("{} 0 0", seconds(time)),
            (None, None) => return Ok(()),
        };
        self.engine
            .ask(&format!("time_settings {settings}"))
            .map(drop)
    }

    /// Some engines must be told of a pass. Others have made it themselves, and refuse.
    fn pass_if_due(&mut self) -> Result<(), Fault> {
        let mover = self.board.mover();
        if self.board.legal_squares(mover) == 0 {
            self.engine.ask(&format!("play {} pass", COLOURS[mover]))?;
            self.board.pass();
        }
        Ok(())
    }

    fn tell_move(&mut self, played: Move) -> Result<(), Fault> {
        let colour = COLOURS[self.board.mover()];
        self.board
            .try_play(played)
            .map_err(|_| not_from_the_start())?;
        self.known += 1;
        self.engine.tell(&format!("play {colour} {played}"))
    }
}

impl Driver for GtpDriver {
    fn start(&mut self, _: usize, _: &[u8; 32]) -> Result<(), Fault> {
        self.set_up()
    }

    fn choose(&mut self, _: usize, decision: &Decision) -> Result<u32, Fault> {
        // These include the engine's own moves, where the opening or the rules chose them.
        for &played in decision.history::<Othello>().iter().skip(self.known) {
            self.pass_if_due()?;
            self.tell_move(played)?;
        }
        self.pass_if_due()?;
        if self.board.view() != decision.view::<Othello>() {
            return Err(not_from_the_start());
        }
        if self.limits.move_time.is_none() && decision.time_left() > 0 {
            let seconds = Duration::from_nanos(decision.time_left()).as_secs();
            (self.engine).ask(&format!("time_left {} {seconds} 0", COLOURS[self.seat]))?;
        }

        let text = self.engine.generate_move(self.seat)?;
        match &*text.to_ascii_lowercase() {
            "resign" => return Err(illegal("resigned")),
            "pass" => return Err(illegal("passed, although it has a legal move")),
            _ => {}
        }
        let moves = decision.moves::<Othello>();
        let index = index_of(moves, self.board.parse_move(&text))?;
        self.board.play(moves[index as usize]);
        self.known += 1;
        Ok(index)
    }

    fn end(&mut self, _: usize) -> Result<(), Fault> {
        Ok(())
    }

    fn abilities(&self) -> Abilities {
        Abilities::ONE_GAME
    }
}
