//! `arena check`.

use std::process::ExitCode;

use anyhow::Result;
use arena_bots::gather;
use arena_engine::check::{CheckSettings, Verdict, check_all};
use clap::builder::PossibleValuesParser;
use serde_json::json;

use super::seat_args::SeatArgs;

#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 if a bot is unfit.

Examples:
  arena check mybot.so
  arena check submissions --game ur --move-time 100ms --memory 256M")]
pub struct Args {
    /// The bots, named as for `arena run`
    #[arg(value_name = "BOT", required = true)]
    bots: Vec<String>,
    /// The game to check them in [default: each that the bot plays]
    #[arg(long, value_parser = PossibleValuesParser::new(games::names()))]
    game: Option<String>,
    /// An option of the game; `arena games` lists them
    #[arg(long = "set", value_name = "KEY=VALUE", requires = "game")]
    options: Vec<String>,
    /// Games to try a bot in. A slow bot plays fewer
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = super::count::up_to(1_000_000))]
    games: u64,
    /// Build the bot folders that are named, first. This runs their code unguarded
    #[arg(long)]
    build: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    seats: SeatArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let settings = CheckSettings {
        limits: args.seats.limits(),
        hosting: args.seats.hosting(),
        games: args.games,
        game: args.game,
        game_options: args.options,
    };
    let mut verdicts = Vec::new();
    check_all(&gather(&args.bots, args.build)?, &settings, |verdict| {
        if !args.json {
            println!("{}", verdict.to_text());
        }
        verdicts.push(verdict);
    })?;
    let is_fit = verdicts.iter().all(|verdict| verdict.found.is_ok());
    if args.json {
        let checks: Vec<_> = verdicts.iter().map(Verdict::to_json).collect();
        println!("{:#}", json!({"fit": is_fit, "checks": checks}));
    }
    Ok(ExitCode::from(u8::from(!is_fit)))
}
