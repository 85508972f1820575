//! The trait behind which each kind of bot sits.

use arena_bots::Source;
use arena_core::end::{Fault, FaultKind};
use games::Game;

use super::host::Work;
use super::plugin::Plugin;
use super::program;
use crate::wire::MAX_LIVE_GAMES;
use crate::wire::config::SeatConfig;

/// One decision, as the bytes of the game's own types.
pub struct Decision<'a> {
    pub view: &'a [u8],
    pub moves: &'a [u8],
    pub move_count: usize,
    /// Every move so far, in the games that share them.
    pub history: &'a [u8],
    pub history_count: usize,
    /// In nanoseconds; 0 if there is no game clock.
    pub time_left: u64,
}

impl<'a> Decision<'a> {
    pub fn moves<G: Game>(&self) -> &'a [G::Move] {
        bytemuck::cast_slice(self.moves)
    }

    pub fn history<G: Game>(&self) -> &'a [G::Move] {
        bytemuck::cast_slice(self.history)
    }
}

/// A loaded bot in one seat. A slot is a number below [`MAX_LIVE_GAMES`] that names a live game,
/// and is used again after its `end`.
pub trait Driver {
    fn start(&mut self, slot: usize, seed: &[u8; 32]) -> Result<(), Fault>;

    /// Gives the index of a move. The referee checks it.
    fn choose(&mut self, slot: usize, decision: &Decision) -> Result<u32, Fault>;

    fn end(&mut self, slot: usize) -> Result<(), Fault>;

    /// How many games the bot can play at once.
    fn max_games(&self) -> usize {
        MAX_LIVE_GAMES
    }

    /// A hint that this slot's turn may come soon.
    #[inline(always)]
    fn expect(&self, _slot: usize) {}

    /// Not to be overridden. Being here, the loop is compiled for each driver, and calls it directly.
    fn answer_all(&mut self, work: Work) -> Result<(), Fault> {
        work.hand_to(self)
    }
}

/// A bot that cannot play, with the cause and the remedy.
pub fn unfit(message: impl Into<String>) -> Fault {
    Fault::new(FaultKind::Crash, message)
}

/// Loads a bot in this process. A failure's message gives the cause and the remedy.
pub fn load(config: &SeatConfig, seat: usize) -> Result<Box<dyn Driver>, Fault> {
    match &config.source {
        Source::Builtin(_) | Source::Plugin(_) => Ok(Box::new(Plugin::load(config)?.driver(seat))),
        Source::Python(file) => program::load_python(file, config, seat),
        Source::Command(line) => program::load_command(line, config, seat),
    }
}
