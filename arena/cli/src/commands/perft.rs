//! `arena perft`.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use arena_game_loader::count_sequences;
use serde_json::json;

use super::position_args::PositionArgs;

#[derive(clap::Args)]
#[command(after_help = "Example:
  arena perft --game quoridor --set size=5 --depth 4")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The length of the move sequences to count
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u8).range(..=100))]
    depth: u8,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let info = args.position.game.start()?.info();
    ensure!(
        !info.has_chance,
        "perft is for games without chance, and {} has chance",
        info.name
    );
    let game = args.position.reach()?;
    let mut counts = Vec::new();
    for depth in args.depth.min(1)..=args.depth {
        let sequences = count_sequences(&game, depth);
        counts.push(json!({"depth": depth, "sequences": sequences}));
        if !args.json {
            println!("depth {depth}: {sequences}");
        }
    }
    if args.json {
        println!("{:#}", json!({"counts": counts}));
    }
    Ok(ExitCode::SUCCESS)
}
