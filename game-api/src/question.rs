//! The part of the [interface](crate::abi) that is not needed at every turn, and so can be JSON.

use serde::{Deserialize, Serialize};

/// What the arena may ask a game. Most stand for the method of [`Game`](games::Game) that has the
/// same name, and are answered by its result. Options are a list of keys with their values.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Question {
    /// The answer is an [`About`]. It needs no game.
    About,
    /// The place and message of this thread's last panic. It needs no game.
    LastPanic,
    /// Makes a game with these options, or answers with the error. It needs no game.
    New(Vec<(String, String)>),
    /// A move's text. It needs no game.
    MoveText(u64),
    /// A move's fields. It needs no game.
    MoveFields(u64),
    /// The fields of the view that has these bytes. It needs no game.
    ViewFields(Vec<u8>),
    /// Makes a game at this position, or answers with the rule that the text breaks.
    WithPosition(String),
    /// The answer is the move, or the rule that the text breaks.
    ParseMove(String),
    /// The game's options.
    Options,
    /// The length of a random opening.
    OpeningMoves,
    /// Every possible roll or draw, with its probability.
    Chances,
    /// The seat that a roll or draw from this seat's dice is for.
    ChanceTaker(usize),
    /// A roll or draw in words, for a viewer.
    DescribeChance(u16, Option<usize>),
    /// The position as text.
    Position,
    /// The board for a terminal, for a viewer.
    Draw(Option<usize>),
    /// The board for a page.
    Picture,
}

/// A game's constants.
#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct About {
    /// Its name.
    pub name: String,
    /// The version of its view and move.
    pub version: u32,
    /// One line that describes it.
    pub summary: String,
    /// Each option's key, default and help.
    pub options: Vec<[String; 3]>,
    /// Whether it has dice or draws.
    pub has_chance: bool,
    /// Whether a bot is given the moves so far.
    pub shares_history: bool,
    /// Whether seats ever move at once.
    #[serde(default)]
    pub is_simultaneous: bool,
    /// No turn has more legal moves than this.
    pub max_moves: usize,
    /// The width of a move's code.
    pub code_bits: u32,
    /// The number of bytes in a view.
    pub view_size: usize,
    /// The number of bytes in a move.
    pub move_size: usize,
}
