//! The house bots, which are compiled in.

use arena_core::end::Cause;
use arena_house::HouseError;
use bot_api::abi;

use super::{Fault, unfit};

pub fn table(name: &str, game: &str) -> Result<abi::Table, Fault> {
    arena_house::table(name, game).map_err(|error| match error {
        HouseError::Unknown => unfit(error.to_string()),
        HouseError::OtherGames { .. } => unfit(error.to_string()).because(Cause::OtherGame),
    })
}
