//! What is fixed about a game.

use crate::OptionSpec;

/// The constants of a [`Game`](crate::Game) as one value, which [`Game::info`](crate::Game::info)
/// gives. Each field is the constant of the same name.
///
/// ```
/// use games::{Game, ur::Ur};
/// assert_eq!((Ur::info().name, Ur::info().view_size), ("ur", 16));
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GameInfo {
    /// The game's name.
    pub name: &'static str,
    /// The version of its view and move.
    pub version: u32,
    /// One line that describes it.
    pub summary: &'static str,
    /// The options that `--set` takes.
    pub options: &'static [OptionSpec],
    /// Whether it has dice or draws.
    pub has_chance: bool,
    /// Whether a bot is given the moves so far.
    pub shares_history: bool,
    /// No turn has more legal moves than this.
    pub max_moves: usize,
    /// The width of a move's code.
    pub code_bits: u32,
    /// The number of bytes in a view.
    pub view_size: usize,
}
