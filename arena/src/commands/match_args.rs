//! The flags of every command that plays a run.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use arena_bots::Lineup;
use arena_engine::tournament::Request;
use arena_run::{Disqualification, Settings};
use arena_seat::MAX_LIVE_GAMES;
use clap::builder::RangedU64ValueParser;
use games::Game;

use super::game_args::GameArgs;
use super::seat_args::SeatArgs;

const MAX_THREADS: u64 = 1024;
const MAX_SEED_BYTES: usize = 200;

fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

/// A seed is any short text. A number is the same seed however it is padded.
pub fn parse_seed(text: &str) -> Result<String> {
    let text = text.trim();
    ensure!(
        (1..=MAX_SEED_BYTES).contains(&text.len()),
        "a seed has 1 to {MAX_SEED_BYTES} bytes"
    );
    Ok(text
        .parse::<u128>()
        .map_or(text.to_owned(), |number| number.to_string()))
}

#[derive(Clone, clap::Args)]
pub struct MatchArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// Decides every roll, deal and opening [default: 128 random bits, kept in run.json]
    #[arg(long, value_parser = parse_seed)]
    pub seed: Option<String>,
    /// The run's folder. A run that is already there goes on [default: results/GAME-TIMESTAMP]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Random moves that open each deal [default: a few in games without chance, else 0]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(..=1000))]
    opening_moves: Option<u32>,
    /// Build the bot folders that are named, first. This runs their code unguarded
    #[arg(long)]
    pub build: bool,
    /// Workers [default: one a core]
    #[arg(long, value_name = "N", value_parser = up_to(MAX_THREADS))]
    pub threads: Option<usize>,
    /// Games that a worker plays at once. It changes no result [default: fitted to the bots]
    #[arg(long, value_name = "N", value_parser = up_to(MAX_LIVE_GAMES as u64))]
    batch: Option<usize>,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    /// Exit with status 1 if a bot was left out or forfeited a game
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    seats: SeatArgs,
    /// Disqualify a bot at this many faults; 0 for never
    #[arg(long, value_name = "N", default_value_t = 10)]
    disqualify_faults: u64,
    /// But only if they are in over this share of its games
    #[arg(long, value_name = "PERCENT", default_value_t = 10, value_parser = clap::value_parser!(u64).range(..100))]
    disqualify_percent: u64,
}

impl MatchArgs {
    /// A round robin with `games` for each pairing. `start` is the game that the flags name.
    pub fn request<G: Game>(&self, start: &G, lineup: Lineup, games: u64) -> Request {
        let options = start.options();
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Request {
            lineup,
            gauntlet: None,
            settings: Settings {
                game: G::NAME.to_owned(),
                game_version: G::VERSION,
                options: options
                    .iter()
                    .map(|(k, v)| (k.to_owned(), v.to_owned()))
                    .collect(),
                seats: start.seats(),
                games,
                opening_moves: self.opening_moves.unwrap_or(start.opening_moves()),
                limits: self.seats.limits(),
                disqualification: Disqualification {
                    faults: self.disqualify_faults,
                    percent: self.disqualify_percent,
                },
                shard: None,
            },
            seed: self.seed.clone(),
            out: self.out.clone(),
            threads: self.threads.unwrap_or_else(cores),
            batch: self.batch,
            hosting: self.seats.hosting(),
        }
    }
}
