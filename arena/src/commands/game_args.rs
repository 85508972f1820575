//! The flags that choose a game and its options.

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use games::{Game, Options};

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
        let start = Options::parse(&self.options).and_then(|options| G::new(&options));
        start.with_context(|| format!("--set for {}", G::NAME))
    }
}
