//! `arena games`.

use std::process::ExitCode;

use anyhow::Result;
use arena_game_loader::AnyGame;
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct Args {
    /// One game to describe: its name, or the .py or .so file of a game of your own
    game: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let games = match &args.game {
        Some(game) => vec![AnyGame::load(game)?],
        None => AnyGame::builtins(),
    };
    let games = games
        .iter()
        .map(AnyGame::info)
        .map(|game| (game.name, game.summary, game.options));
    if args.json {
        let games = games.map(|(name, summary, options)| {
            let options = options
                .iter()
                .map(|o| json!({"key": o.key, "default": o.default, "help": o.help}));
            json!({"name": name, "summary": summary, "options": options.collect::<Value>()})
        });
        println!("{:#}", json!({"games": games.collect::<Value>()}));
        return Ok(ExitCode::SUCCESS);
    }
    for (name, summary, options) in games {
        println!("{name:12} {summary}");
        for option in options {
            let (key, help, default) = (option.key, option.help, option.default);
            println!("{:13}  --set {key}=  {help} (default: {default})", "");
        }
    }
    Ok(ExitCode::SUCCESS)
}
