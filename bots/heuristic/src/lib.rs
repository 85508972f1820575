//! Looks one move ahead, with a short rule of thumb for each game.

mod backgammon;
mod quoridor;
mod ur;

use bot_api::games;

bot_api::export! {
    games::ur::Ur => ur::Racer,
    games::backgammon::Backgammon => backgammon::Builder,
    games::quoridor::Quoridor => quoridor::Runner,
}
