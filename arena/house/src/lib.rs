//! The house bots, compiled in, so that `builtin:NAME` plays from any folder.
//!
//! Each module here is the whole source of a plugin in `bots/`, and is reached through the same
//! table of callbacks. So a built-in bot and its plugin cannot differ. They are modules rather than
//! dependencies because a plugin's crate always exports `arena_bot_table`.

#[path = "../../../bots/expectimax/src/lib.rs"]
mod expectimax;
#[path = "../../../bots/heuristic/src/lib.rs"]
mod heuristic;
#[path = "../../../bots/mcts/src/lib.rs"]
mod mcts;
#[path = "../../../bots/negamax/src/lib.rs"]
mod negamax;
#[expect(
    dead_code,
    unused_imports,
    reason = "only its own crate uses its trainer"
)]
#[path = "../../../bots/neural/src/lib.rs"]
mod neural;
#[path = "../../../bots/perfect/src/lib.rs"]
mod perfect;
#[path = "../../../bots/random/src/lib.rs"]
mod random;
#[path = "../../../bots/simple/src/lib.rs"]
mod simple;

mod general;

use std::ffi::CStr;

use bot_api::abi::Table;

pub use general::{GeneralBot, GeneralTurn};

type EntryPoint = extern "C" fn(index: u32) -> *const Table;

/// From the weakest to the strongest, among those that play any one game.
const BOTS: [(&str, EntryPoint); 8] = [
    ("random", random::arena_bot_table),
    ("simple", simple::arena_bot_table),
    ("heuristic", heuristic::arena_bot_table),
    ("mcts", mcts::arena_bot_table),
    ("negamax", negamax::arena_bot_table),
    ("expectimax", expectimax::arena_bot_table),
    ("neural", neural::arena_bot_table),
    ("perfect", perfect::arena_bot_table),
];

/// The name of every house bot.
pub const NAMES: [&str; BOTS.len()] = {
    let (mut names, mut index) = ([""; BOTS.len()], 0);
    while index < names.len() {
        names[index] = BOTS[index].0;
        index += 1;
    }
    names
};

/// Why there is no table for a name and a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HouseError {
    /// No house bot has the name.
    #[error("no such built-in bot; there are builtin:{}", NAMES.join(", builtin:"))]
    Unknown,
    /// The bot plays other games.
    #[error(
        "it does not play {game}, only {}; choose another --game or leave it out",
        plays.join(", ")
    )]
    OtherGames {
        /// The game that was asked for.
        game: String,
        /// The games that the bot plays.
        plays: Vec<String>,
    },
    /// The bot knows only built-in games.
    #[error("it plays only built-in games; random, simple and mcts play any")]
    NotGeneral,
    /// It was given an option that it does not take.
    #[error("declined: {0}")]
    Declined(#[from] bot_api::games::OptionError),
}

/// The callbacks through which a house bot plays a game.
pub fn table(name: &str, game: &str) -> Result<Table, HouseError> {
    let found = BOTS.iter().find(|(known, _)| *known == name);
    let (_, entry_point) = found.ok_or(HouseError::Unknown)?;
    let mut plays = Vec::new();
    // SAFETY: `export!` gives null past the last table, and its tables are never freed.
    for table in (0..).map_while(|index| unsafe { entry_point(index).as_ref() }) {
        // SAFETY: `export!` names each table's game by a C string that is never freed.
        let played = unsafe { CStr::from_ptr(table.game) }.to_string_lossy();
        if played == game {
            return Ok(*table);
        }
        plays.push(played.into_owned());
    }
    let game = game.to_owned();
    Err(HouseError::OtherGames { game, plays })
}

/// The strongest house bot at a game, which also estimates each move's chance to win. It is never
/// `perfect`, whose proofs and table a judge has without it. For any text but a built-in game's
/// name, it is `mcts`.
pub fn strongest(game: &str) -> &'static str {
    let mut names = NAMES.into_iter().filter(|&name| name != "perfect");
    names
        .rfind(|name| table(name, game).is_ok())
        .unwrap_or("mcts")
}
