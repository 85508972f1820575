//! A built-in game as a plugin, with quick turns.

game_api::export!(games::connect_four::ConnectFour);
