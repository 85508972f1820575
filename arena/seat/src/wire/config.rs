//! All that a seat is told before it loads its bot. It holds no seed.

use arena_core::UnknownGame;
use arena_core::game_plugin::{self, GameFile};
use arena_core::limits::Limits;
use arena_entrants::{Bot, Interpreter, Source};
use games::Game;
use serde::{Deserialize, Serialize};

use super::Shape;

/// The argument with which the arena starts itself as a seat.
pub const SEAT_ARGUMENT: &str = "--serve-seat";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SeatConfig {
    pub source: Source,
    /// The Python that the bot runs on, if any, or why there is none.
    pub python: Result<Option<Interpreter>, String>,
    pub bot_options: Vec<(String, String)>,
    pub game: String,
    pub game_version: u32,
    /// The library, if the game is a plugin.
    pub game_file: Option<GameFile>,
    pub game_options: Vec<(String, String)>,
    pub seats: usize,
    pub shape: Shape,
    pub limits: Limits,
    /// Whether the socket that brought this then leads to the user, for a debugger.
    pub debug: bool,
}

impl SeatConfig {
    /// The text that names the game to `for_game!`, once its library is loaded if it has one.
    pub(crate) fn load_game(&self) -> Result<&str, UnknownGame> {
        Ok(self
            .game_file
            .as_ref()
            .map_or(Ok(&*self.game), |file| file.load())?)
    }

    pub fn new<G: Game>(bot: &Bot, game: &G, limits: Limits) -> Self {
        let owned = |(key, value): (&str, &str)| (key.to_owned(), value.to_owned());
        Self {
            source: bot.source.clone(),
            python: bot.source.python(),
            bot_options: bot.options.clone().into_iter().collect(),
            game: G::info().name.to_owned(),
            game_version: G::info().version,
            game_file: game_plugin::file_of::<G>(),
            game_options: game.options().iter().map(owned).collect(),
            seats: game.seats(),
            shape: Shape::of::<G>(),
            limits,
            debug: false,
        }
    }
}
