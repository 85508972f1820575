//! `arena check`.

use std::process::ExitCode;

use anyhow::{Error, Result};
use arena_core::text::printable;
use arena_engine::check::{CheckSettings, Verdict, check_all};
use arena_game_loader::Conformance;
use serde_json::json;

use super::check_game;
use super::game_args::GameParser;
use super::seat_args::SeatArgs;

#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 if a bot or a game is unfit.

Examples:
  arena check mybot.so
  arena check submissions --game ur --move-time 100ms --memory 256M
  arena check mygame.so
  arena check --game mygame.so --set players=4")]
pub struct Args {
    /// The bots, named as for `arena run`. Or the .so file of one game, to check its rules
    #[arg(value_name = "BOT", required_unless_present = "game")]
    bots: Vec<String>,
    /// The game to check them in [default: each that the bot plays]
    #[arg(long, value_parser = GameParser)]
    game: Option<String>,
    /// An option of the game; `arena games` lists them
    #[arg(long = "set", value_name = "KEY=VALUE", requires = "game")]
    options: Vec<String>,
    /// Games to try a bot in. A slow bot plays fewer
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = super::count::up_to(1_000_000))]
    games: u64,
    /// Build the bot folders that are named, first
    #[arg(long)]
    build: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    seats: SeatArgs,
}

impl Args {
    /// How the game fared, if the arguments name a game and no bot.
    fn check_game(&self, settings: &CheckSettings) -> Option<Result<Conformance>> {
        let games = self.games as u32;
        let found = match (&self.bots[..], &self.game) {
            ([], Some(game)) if !arena_game_loader::is_path(game) => {
                Err("name the bots to check, or the .py or .so file of a game".to_owned())
            }
            ([], Some(game)) => arena_game_loader::check(game, &self.options, games),
            // Only `--game` declares a library trusted. This one may be a bot that poses as a game.
            ([file], None) if arena_game_loader::is_game_library(file.as_ref()) => {
                arena_seat::check_game(file.as_ref(), games, &settings.hosting)
            }
            _ => return None,
        };
        Some(found.map_err(|cause| Error::msg(printable(&cause))))
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let settings = CheckSettings {
        limits: args.seats.limits(),
        hosting: args.seats.hosting(),
        games: args.games,
        game: args.game.clone(),
        game_options: args.options.clone(),
    };
    if let Some(found) = args.check_game(&settings) {
        return Ok(check_game::conclude(&found?, args.games as u32, args.json));
    }
    let mut verdicts = Vec::new();
    let lineup = settings.hosting.gather(&args.bots, args.build)?;
    check_all(&lineup, &settings, |verdict| {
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
