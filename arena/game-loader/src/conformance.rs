//! Holds a game of the user's own to the conformance suite.

use game_api::Check;
use games::Options;
use serde::{Deserialize, Serialize};

use crate::any_game::AnyGame;
use crate::failure::catch_failure;
use crate::python;

/// How a game fared in each rule of the suite.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Conformance {
    /// Its name.
    pub game: String,
    /// One for each rule.
    pub checks: Vec<Check>,
}

/// Loads a game into this process, and tries so many random games. Each option is `KEY=VALUE`.
pub fn check(path: &str, options: &[String], games: u32) -> Result<Conformance, String> {
    let game = AnyGame::load(path).map_err(|error| error.to_string())?;
    let start = catch_failure(|| game.start(&Options::parse(options)?))?;
    let start = start.map_err(|error| format!("--set for {}: {error}", game.name()))?;
    Ok(Conformance {
        game: game.name().to_owned(),
        checks: match start.downcast() {
            Some(in_python) => python::check(in_python, games),
            None => game_api::check_position(&start, games, &|_| true),
        },
    })
}
