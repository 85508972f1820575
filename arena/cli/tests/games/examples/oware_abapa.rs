//! A built-in game as a plugin, which shares its history.

game_api::export!(games::oware_abapa::OwareAbapa);
