//! A built-in game as a plugin, with draws, secrets, passes and more seats.

game_api::export!(games::dominoes::Dominoes);
