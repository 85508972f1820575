//! The house bots, which are compiled in.

use arena_core::end::Cause;
use arena_core::game_plugin::PluginGame;
use arena_house::HouseError;
use bot_api::abi;

use super::{Fault, SeatConfig, unfit};

pub fn table(name: &str, config: &SeatConfig) -> Result<abi::Table, Fault> {
    let table = match config.game_file {
        Some(_) => arena_house::general_table::<PluginGame>(name),
        None => arena_house::table(name, &config.game),
    };
    table.map_err(|error| match error {
        HouseError::Unknown => unfit(error.to_string()),
        HouseError::OtherGames { .. } | HouseError::NotGeneral => {
            unfit(error.to_string()).because(Cause::OtherGame)
        }
    })
}
