//! Plays the solved games perfectly.

mod connect_four;
mod ur;

use bot_api::games::{connect_four::ConnectFour, ur::Ur};

bot_api::export!(Ur => ur::FromTable, ConnectFour => connect_four::ByProof);
