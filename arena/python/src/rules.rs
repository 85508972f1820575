//! A game as Python names it.

use arena_game_loader::AnyGame;
use game_api::position::Position;
use games::Options;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::in_game;

/// A game's name, and its options as text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rules {
    /// The name that `--game` takes.
    pub game: String,
    /// A keyword argument cannot hold a hyphen, so `max_pip` stands for `max-pip`.
    pub options: Vec<(String, String)>,
}

impl Rules {
    /// The start of the game.
    pub(crate) fn start(&self) -> Result<Position> {
        let game = AnyGame::load(&self.game)?;
        in_game(|| Ok(game.start(&self.options(&game))?))
    }

    /// The options, spelled as the game spells them.
    pub(crate) fn options(&self, game: &AnyGame) -> Options {
        let mut options = Options::default();
        for (key, value) in &self.options {
            let mut known = game.info().options.iter().map(|spec| spec.key);
            let hyphenated = known.find(|known| known.replace('-', "_") == *key);
            options = options.with(hyphenated.unwrap_or(key), value);
        }
        options
    }
}
