//! Looks one move ahead, with a short rule of thumb for each game.

mod backgammon;
mod connect_four;
mod dominoes;
mod kalah;
mod othello;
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
    games::connect_four::ConnectFour => connect_four::Blocker,
    games::othello::Othello => othello::CornerTaker,
    games::kalah::Kalah => kalah::Hoarder,
}
