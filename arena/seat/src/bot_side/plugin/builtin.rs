//! The house bots, which are compiled in.

use arena_core::end::Cause;
use arena_house::HouseError;
use bot_api::abi;

use super::{Fault, SeatConfig, unfit};

pub fn table(name: &str, config: &SeatConfig) -> Result<abi::Table, Fault> {
    arena_house::table(name, &config.game).map_err(refusal)
}

pub fn refusal(error: HouseError) -> Fault {
    let fault = unfit(error.to_string());
    match error {
        HouseError::Unknown => fault,
        HouseError::Declined(_) => fault.because(Cause::Declined),
        HouseError::OtherGames { .. } | HouseError::NotGeneral => fault.because(Cause::OtherGame),
    }
}
