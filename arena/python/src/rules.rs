//! A game as Python names it.

use games::{Game, Options};
use serde::{Deserialize, Serialize};

use crate::Result;

/// A game's name, and its options as text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rules {
    /// The name that `--game` takes.
    pub game: String,
    /// A keyword argument cannot hold a hyphen, so `max_pip` stands for `max-pip`.
    pub options: Vec<(String, String)>,
}

impl Rules {
    /// The start of the game, whose type `for_game!` has found.
    pub(crate) fn start<G: Game>(&self) -> Result<G> {
        Ok(G::new(&self.options::<G>())?)
    }

    /// The options, spelled as the game spells them.
    pub(crate) fn options<G: Game>(&self) -> Options {
        let mut options = Options::default();
        for (key, value) in &self.options {
            let mut known = G::info().options.iter().map(|spec| spec.key);
            let hyphenated = known.find(|known| known.replace('-', "_") == *key);
            options = options.with(hyphenated.unwrap_or(key), value);
        }
        options
    }
}
