//! All that a seat is told before it loads its bot. It holds no seed.

use arena_core::end::{Fault, FaultKind};
use arena_core::limits::Limits;
use arena_entrants::{Bot, Source};
use arena_game_loader::{AnyGame, GameFile};
use arena_os::Interpreter;
use game_api::position::Position;
use games::Options;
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
    /// For a Python bot in a game in Python: the size of an observation, and the number of actions.
    pub array_sizes: Option<[usize; 2]>,
    pub limits: Limits,
    /// Whether the socket that brought this then leads to the user, for a debugger.
    pub debug: bool,
}

impl SeatConfig {
    /// The game at its start.
    pub(crate) fn start(&self) -> Result<Position, Fault> {
        let game = AnyGame::stored(&self.game, self.game_file.as_ref())?;
        let start = game.start(&options(&self.game_options));
        start.map_err(|error| Fault::new(FaultKind::Crash, error.to_string()))
    }

    /// The same, unless the game is in Python. A bot's process then knows only what it is told.
    pub(crate) fn rules(&self) -> Result<Option<Position>, Fault> {
        (!self.shape.has_long_views)
            .then(|| self.start())
            .transpose()
    }

    /// A clock among the bot's options replaces that of `limits`.
    pub fn new(bot: &Bot, game: &Position, mut limits: Limits) -> Self {
        let mut bot_options = Vec::from_iter(bot.options.clone());
        bot_options.retain(|(key, value)| limits.take_option(key, value) != Ok(true));
        let owned = |(key, value): (&str, &str)| (key.to_owned(), value.to_owned());
        Self {
            source: bot.source.clone(),
            python: bot.source.python(),
            bot_options,
            game: game.info().name.to_owned(),
            game_version: game.info().version,
            game_file: AnyGame::of(&**game).file().cloned(),
            game_options: game.options().iter().map(owned).collect(),
            seats: game.seats(),
            shape: Shape::of(&**game),
            array_sizes: matches!(bot.source, Source::Python(_))
                .then(|| game.array_sizes())
                .flatten(),
            limits,
            debug: false,
        }
    }
}

pub(crate) fn options(pairs: &[(String, String)]) -> Options {
    let add = |options: Options, (key, value): &(String, String)| options.with(key, value);
    pairs.iter().fold(Options::default(), add)
}
