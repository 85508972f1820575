//! Looks one move ahead, with a short rule of thumb for each game.

mod backgammon;
mod dominoes;
mod oware;
mod quoridor;
mod ur;

use bot_api::games;

bot_api::export! {
    games::ur::Ur => ur::Racer,
    games::backgammon::Backgammon => backgammon::Builder,
    games::quoridor::Quoridor => quoridor::Runner,
    games::oware::Oware => oware::Harvester,
    games::oware_abapa::OwareAbapa => oware::Harvester,
    games::dominoes::Dominoes => dominoes::Heaviest,
}
