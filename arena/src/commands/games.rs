//! `arena games`.

use std::process::ExitCode;

use anyhow::Result;
use games::{Game, each_game};
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let games = each_game!(G => (G::NAME, G::SUMMARY, G::OPTIONS));
    if args.json {
        let games = games.iter().map(|(name, summary, options)| {
            let options = options
                .iter()
                .map(|o| json!({"key": o.key, "default": o.default, "help": o.help}));
            json!({"name": name, "summary": summary, "options": options.collect::<Value>()})
        });
        println!("{:#}", json!({"games": games.collect::<Value>()}));
        return Ok(ExitCode::SUCCESS);
    }
    for (name, summary, options) in games {
        println!("{name:13}{summary}");
        for option in options {
            let (key, help, default) = (option.key, option.help, option.default);
            println!("{:13}  --set {key}=  {help} (default: {default})", "");
        }
    }
    Ok(ExitCode::SUCCESS)
}
