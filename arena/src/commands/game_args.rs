//! The flags that choose a game and its options.

use anyhow::Result;
use arena_engine::request::start_of;
use clap::builder::PossibleValuesParser;
use games::Game;

#[derive(Clone, clap::Args)]
pub struct GameArgs {
    /// The game to play
    #[arg(long, value_parser = PossibleValuesParser::new(games::names()))]
    pub game: String,
    /// An option of the game; `arena games` lists them
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub options: Vec<String>,
}

impl GameArgs {
    /// The game at its start. `G` is the game that `--game` names.
    pub fn start<G: Game>(&self) -> Result<G> {
        start_of(&self.options)
    }
}
