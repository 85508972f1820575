//! The flags that choose a game and its options.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::Result;
use arena_engine::request::start_of;
use arena_run::Run;
use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use game_api::position::Position;

/// Takes any text, as it may be a path, but lists the built-in games in help and completions.
#[derive(Clone)]
pub struct GameParser;

impl TypedValueParser for GameParser {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        text: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, flag, text)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(games::names().into_iter().map(PossibleValue::new)))
    }
}

/// For the commands that replay a run's games.
#[derive(Clone, clap::Args)]
pub struct StoredGameArgs {
    /// The .py or .so file of a game of your own, if it has moved, or if the run is another person's
    #[arg(long, value_name = "FILE")]
    game: Option<String>,
}

impl StoredGameArgs {
    pub fn open(&self, folder: &Path) -> Result<Run> {
        open_run(folder, self.game.as_deref())
    }
}

/// A stored run, with its game taken from where the user says that it is.
pub fn open_run(folder: &Path, game: Option<&str>) -> Result<Run> {
    let mut run = Run::open(folder)?;
    if let Some(game) = game
        && !run.manifest.settings.use_game(game)?
    {
        eprintln!(
            "note: the run was played with another build of its game; a game whose moves or result this build does not give is refused"
        );
    }
    Ok(run)
}

#[derive(Clone, clap::Args)]
pub struct GameArgs {
    /// The game to play, or the .py or .so file of a game of your own
    #[arg(long, value_parser = GameParser)]
    pub game: String,
    /// An option of the game; `arena games` lists them
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub options: Vec<String>,
}

impl GameArgs {
    /// The game at its start.
    pub fn start(&self) -> Result<Position> {
        start_of(&self.game, &self.options)
    }
}
