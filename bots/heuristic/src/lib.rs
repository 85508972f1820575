//! Looks one move ahead, with a short rule of thumb for each game.

mod quoridor;
mod ur;

use bot_api::games;

bot_api::export! {
    games::ur::Ur => ur::Racer,
    games::quoridor::Quoridor => quoridor::Runner,
}
