//! What a bot is told when it loads.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use games::{Game, OptionError, Options};

use crate::abi;

/// Why a bot will not play. Any error converts to it with `?`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decline {
    reason: String,
    pub(crate) kind: u32,
}

impl Decline {
    /// A refusal that the user will read. Say what would mend it.
    pub fn new(reason: impl Into<String>) -> Self {
        let (reason, kind) = (reason.into(), abi::FAILURE_DECLINED);
        Self { reason, kind }
    }

    /// For a game that the bot plays only after a set-up that the user has not asked for. The arena
    /// passes over it as over a bot for another game: with the reason, but with no warning.
    pub fn sit_out(reason: impl Into<String>) -> Self {
        let (reason, kind) = (reason.into(), abi::FAILURE_SITS_OUT);
        Self { reason, kind }
    }
}

impl Display for Decline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

impl<E: std::error::Error> From<E> for Decline {
    fn from(error: E) -> Self {
        Self::new(error.to_string())
    }
}

/// The game to be played, the bot's own options, and the clocks.
///
/// An option that `load` never asks for is refused, with the list of those that it did ask for.
///
/// ```
/// use bot_api::games::{Game, Options, ur::Ur};
/// use bot_api::Setup;
///
/// let mut setup = Setup::new(Ur::new(&Options::default())?, Options::parse(["depth=3"])?);
/// assert_eq!(setup.number("depth", 1..=9)?.unwrap_or(2), 3);
/// # Ok::<(), bot_api::games::OptionError>(())
/// ```
#[derive(Debug)]
pub struct Setup<G: Game> {
    game: G,
    options: Options,
    asked: Vec<String>,
    pub(crate) folder: PathBuf,
    pub(crate) move_time: Option<Duration>,
    pub(crate) game_time: Option<Duration>,
}

impl<G: Game> Setup<G> {
    /// A setup with no clock, for a bot's own tests.
    pub fn new(game: G, options: Options) -> Self {
        Self {
            game,
            options,
            asked: Vec::new(),
            folder: PathBuf::from("."),
            move_time: None,
            game_time: None,
        }
    }

    /// The game at its start, which knows its options and its number of seats.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The folder that holds the bot's library. The bot may read its data files there.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The CPU time allowed for one move, if the user set that clock.
    pub fn move_time(&self) -> Option<Duration> {
        self.move_time
    }

    /// The CPU time allowed for all moves of a game, if the user set that clock.
    pub fn game_time(&self) -> Option<Duration> {
        self.game_time
    }

    /// One of the bot's options, as text.
    pub fn text(&mut self, key: &str) -> Option<String> {
        self.ask(key).get(key).map(str::to_owned)
    }

    /// One of the bot's options, as a number in a range.
    pub fn number<T>(
        &mut self,
        key: &str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, OptionError>
    where
        T: FromStr + PartialOrd + Display,
    {
        self.ask(key).number(key, range)
    }

    /// One of the bot's options, as `true` or `false`.
    pub fn flag(&mut self, key: &str) -> Result<Option<bool>, OptionError> {
        self.ask(key).flag(key)
    }

    fn ask(&mut self, key: &str) -> &Options {
        if !self.asked.iter().any(|asked| asked == key) {
            self.asked.push(key.to_owned());
        }
        &self.options
    }

    pub(crate) fn refuse_unread(&self) -> Result<(), OptionError> {
        self.options.allow_only(self.asked.iter().map(|key| &**key))
    }
}
