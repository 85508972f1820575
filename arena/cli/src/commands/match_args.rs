//! The flags of every command that plays a run.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

pub use arena_core::deal::parse_seed;
use arena_engine::request::{MAX_OPENING_MOVES, MAX_THREADS, RunOptions};
use arena_run::Disqualification;
use arena_seat::MAX_LIVE_GAMES;
use clap::builder::RangedU64ValueParser;

use super::game_args::GameArgs;
use super::seat_args::SeatArgs;

fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

fn read_seed(path: &str) -> Result<String, String> {
    const FAR_TOO_MANY_BYTES: u64 = 4096;
    let text = File::open(path).and_then(|file| io::read_to_string(file.take(FAR_TOO_MANY_BYTES)));
    parse_seed(&text.map_err(|error| error.to_string())?)
}

#[derive(Clone, clap::Args)]
pub struct MatchArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// Decides every roll, deal and opening [default: 128 random bits, kept in run.json]
    #[arg(long, value_parser = parse_seed, group = "a_seed")]
    pub seed: Option<String>,
    /// Read the seed from a file, which keeps it from the other users of this machine
    #[arg(long, value_name = "FILE", value_parser = read_seed, group = "a_seed", hide_short_help = true)]
    seed_file: Option<String>,
    /// The run's folder. A run that is already there goes on [default: results/GAME-TIMESTAMP]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Random moves that open each deal [default: a few in games without chance, else 0]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_OPENING_MOVES)))]
    opening_moves: Option<u32>,
    /// Open each deal with the next line of this file: its moves, or a position
    #[arg(long, value_name = "FILE", conflicts_with = "opening_moves")]
    openings: Option<PathBuf>,
    /// Build the bot folders that are named, first
    #[arg(long)]
    pub build: bool,
    /// Workers [default: one a core]
    #[arg(long, value_name = "N", value_parser = up_to(MAX_THREADS as u64))]
    pub threads: Option<usize>,
    /// Games that a worker plays at once. It changes no result [default: fitted to the bots]
    #[arg(long, value_name = "N", value_parser = up_to(MAX_LIVE_GAMES as u64))]
    batch: Option<usize>,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    /// Write what happens as JSON lines: to standard output in place of the results, or to the end of a file
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true, default_missing_value = "-")]
    pub events: Option<PathBuf>,
    /// Exit with status 1 if a bot was left out or forfeited a game
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    seats: SeatArgs,
    /// Let this one bot use your files and the network, while the others stay confined; repeatable
    #[arg(long, value_name = "BOT")]
    trust: Vec<String>,
    /// Disqualify a bot at this many faults; 0 for never
    #[arg(long, value_name = "N", default_value_t = 10)]
    disqualify_faults: u64,
    /// But only if they are in over this share of its games
    #[arg(long, value_name = "PERCENT", default_value_t = 10, value_parser = clap::value_parser!(u64).range(..100))]
    disqualify_percent: u64,
}

impl MatchArgs {
    pub fn options(&self, games: u64) -> RunOptions {
        RunOptions {
            game: self.game.game.clone(),
            game_options: self.game.options.clone(),
            games,
            seed: self.seed.clone().or(self.seed_file.clone()),
            out: self.out.clone(),
            opening_moves: self.opening_moves,
            openings: self.openings.clone(),
            build: self.build,
            threads: self.threads,
            batch: self.batch,
            limits: self.seats.limits(),
            disqualification: Disqualification {
                faults: self.disqualify_faults,
                percent: self.disqualify_percent,
            },
            hosting: self.seats.hosting(),
            trusted: self.trust.clone(),
        }
    }

    /// Whether standard output is taken by the events.
    pub fn prints_events(&self) -> bool {
        self.events
            .as_ref()
            .is_some_and(|file| file.as_os_str() == "-")
    }
}
