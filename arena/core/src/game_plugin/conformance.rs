//! Holds a game's library to the conformance suite.

use std::panic;

use game_api::Check;
use games::{Game, Options};
use serde::{Deserialize, Serialize};

use super::{PluginGame, first_panic, load};

/// How a game fared in each rule of the suite.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Conformance {
    pub game: String,
    pub checks: Vec<Check>,
}

/// Loads a game into this process, and tries so many random games. Each option is `KEY=VALUE`.
pub fn check(path: &str, options: &[String], games: u32) -> Result<Conformance, String> {
    let game = load(path).map_err(|error| error.to_string())?.info.name;
    let start = panic::catch_unwind(|| PluginGame::new(&Options::parse(options)?));
    let start = start.map_err(|_| first_panic().unwrap_or_default())?;
    let start = start.map_err(|error| format!("--set for {game}: {error}"))?;
    Ok(Conformance {
        game: game.to_owned(),
        checks: game_api::check(&start, games),
    })
}
