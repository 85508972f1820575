//! The `simple` baseline as a plugin. The arena compiles the same player in as `builtin:simple`.

mod player;

bot_api::export!(every game => player::Simple);
