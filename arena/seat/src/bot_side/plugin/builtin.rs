//! The two baselines, compiled in from the same source as their plugins.

#[path = "../../../../../bots/random/src/player.rs"]
mod random;
#[path = "../../../../../bots/simple/src/player.rs"]
mod simple;

use bot_api::{abi, export};
use games::with_game;

use super::{Fault, unfit};

pub fn table(name: &str, game: &str) -> Result<abi::Table, Fault> {
    let table = match name {
        "random" => with_game!(game, G => export::table::<G, random::RandomBot>()),
        "simple" => with_game!(game, G => export::table::<G, simple::Simple>()),
        _ => None,
    };
    table.ok_or_else(|| unfit("no such built-in bot; there are builtin:random and builtin:simple"))
}
