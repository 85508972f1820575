//! Drives a Quoridor engine through the Quoridor Text Protocol.
//!
//! The engine is never trusted with the rules: it gets only legal moves and well-formed commands,
//! and the referee's board decides all else.

use arena_core::end::Fault;
use games::quoridor::Quoridor;
use games::{Game, Rng};

use super::engine::Engine;
use super::{index_of, unfit};
use crate::bot_side::driver::{Decision, Driver};
use crate::qtp;
use crate::wire::Abilities;
use crate::wire::config::{SeatConfig, options};

pub struct QtpDriver {
    engine: Engine,
    seat: usize,
    start: Quoridor,
    /// How many of the game's moves are on the engine's board.
    known: usize,
}

impl QtpDriver {
    /// Also sets up a board, so that an engine that refuses this one is left out.
    pub fn load(engine: Engine, config: &SeatConfig, seat: usize) -> Result<Self, Fault> {
        let mut driver = Self {
            engine,
            seat,
            start: Quoridor::new(&options(&config.game_options))
                .map_err(|error| unfit(error.to_string()))?,
            known: 0,
        };
        driver.engine.ask("name")?;
        driver.set_up()?;
        Ok(driver)
    }

    /// Neither of the first two commands refills the stocks, so `walls` comes last.
    fn set_up(&mut self) -> Result<(), Fault> {
        self.known = 0;
        self.engine
            .tell(&format!("boardsize {}", self.start.size()))?;
        self.engine.tell("clear_board")?;
        self.engine
            .tell(&format!("walls {}", self.start.walls_left(0)))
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
            self.engine.tell(&qtp::play_command(number % 2, played))?;
        }
        self.known = history.len() + 1;

        let text = self.engine.generate_move(self.seat)?;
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
