//! The `random` baseline as a plugin. The arena compiles the same player in as `builtin:random`.

mod player;

bot_api::export!(every game => player::RandomBot);
