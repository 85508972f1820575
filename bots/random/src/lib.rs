//! The `random` baseline for every game.

pub(crate) mod player;

bot_api::export!(every game => player::RandomBot);
