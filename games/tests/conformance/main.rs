//! Every test of the rules, in one binary.
//!
//! `properties` and `frozen` run for each game in `each_game!`, through the hook that it has in
//! `plain`. The modules named for games hold their cases, figures and messages.

mod backgammon;
mod connect_four;
mod dominoes;
mod frozen;
mod kalah;
mod othello;
mod oware;
mod oware_abapa;
mod plain;
mod playing;
mod properties;
mod quoridor;
mod ur;
