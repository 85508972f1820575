//! `arena play`.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use arena_bots::{Lineup, gather};
use arena_core::deal::{Deals, fresh_seed};
use arena_core::for_game;
use arena_core::rules::Rules;
use arena_core::text::{printable, shell_word};
use arena_seat::Launcher;
use arena_view::replay::SeatNames;
use games::Game;

use super::game_args::GameArgs;
use super::match_args::parse_seed;
use super::seat_args::SeatArgs;
use crate::play::play;

/// The opponent when none is named, once it has been built.
const HOUSE_BOT: &str = "bots/heuristic.so";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena play --game ur
  arena play bots/negamax.so:depth=4 --game quoridor --seat 2
  arena play bots/mcts.so builtin:random --game dominoes --set players=3")]
pub struct Args {
    /// The opponents, in seat order. They repeat until the seats are full [default: bots/heuristic.so if it is there, else builtin:random]
    #[arg(value_name = "BOT")]
    bots: Vec<String>,
    #[command(flatten)]
    game: GameArgs,
    /// Decides every roll and deal [default: 128 random bits]
    #[arg(long, value_parser = parse_seed)]
    seed: Option<String>,
    /// Your seat, from 1
    #[arg(long, value_name = "N", default_value_t = 1)]
    seat: usize,
    #[command(flatten)]
    seats: SeatArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    for_game!(&args.game.game, G => play_as::<G>(&args))?;
    Ok(ExitCode::SUCCESS)
}

fn play_as<G: Game>(args: &Args) -> Result<()> {
    let start: G = args.game.start()?;
    let (seats, own) = (start.seats(), args.seat.wrapping_sub(1));
    ensure!(
        own < seats,
        "--seat {}: {} has seats 1 to {seats}",
        args.seat,
        G::NAME
    );
    let lineup = opponents(&args.bots, seats - 1)?;
    let (bot_names, hosting) = (lineup.names(), args.seats.hosting());

    let (mut loaded_bots, mut names) = (Vec::new(), Vec::new());
    let other_seats = (0..seats).filter(|&seat| seat != own);
    for (seat, (bot, name)) in other_seats.zip(lineup.bots.iter().zip(&bot_names).cycle()) {
        let launcher = Launcher::new(bot, &start, args.seats.limits(), &hosting, Arc::default());
        let loaded_bot = launcher.probe().and_then(|()| launcher.launch(seat));
        loaded_bots
            .push(loaded_bot.with_context(|| format!("{} cannot play", printable(&bot.argument)))?);
        names.push(name.as_str());
    }
    names.insert(own, "human");

    let (seat_names, seed) = (
        SeatNames::new(names),
        args.seed.clone().map_or_else(fresh_seed, Ok)?,
    );
    println!(
        "A game of {}: {}, with --seed {}",
        G::NAME,
        seat_names.everyone(),
        shell_word(&seed)
    );
    let rules = Rules {
        start,
        deals: Deals::new(&seed),
        opening_moves: 0,
    };
    play(&rules, seat_names, own, loaded_bots)
}

fn opponents(named: &[String], free_seats: usize) -> Result<Lineup> {
    let lineup = match named {
        [] if Path::new(HOUSE_BOT).exists() => gather(&[HOUSE_BOT.to_owned()], false)?,
        [] => gather(&["builtin:random".to_owned()], false)?,
        named => gather(named, false)?,
    };
    if let Some(bot) = lineup.left_out.first() {
        bail!("{bot}");
    }
    let count = lineup.bots.len();
    ensure!(
        (1..=free_seats).contains(&count),
        "{count} bots are named, but the game has room for {free_seats} beside you"
    );
    Ok(lineup)
}
