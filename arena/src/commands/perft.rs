//! `arena perft`.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use arena_core::for_game;
use games::{Game, MoveList, Phase};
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
    for_game!(&args.position.game.game, G => print_counts::<G>(&args))?;
    Ok(ExitCode::SUCCESS)
}

fn print_counts<G: Game>(args: &Args) -> Result<()> {
    ensure!(
        !G::info().has_chance,
        "perft is for games without chance, and {} has chance",
        G::info().name
    );
    let game: G = args.position.reach()?;
    let mut counts = Vec::new();
    for depth in args.depth.min(1)..=args.depth {
        let mut plies = vec![(MoveList::new(), game.clone()); depth.into()];
        let sequences = count(&game, &mut plies);
        counts.push(json!({"depth": depth, "sequences": sequences}));
        if !args.json {
            println!("depth {depth}: {sequences}");
        }
    }
    if args.json {
        println!("{:#}", json!({"counts": counts}));
    }
    Ok(())
}

/// The sequences of as many moves as there are `plies`, each of which is room for one depth.
/// A pass counts as a move.
fn count<G: Game>(game: &G, plies: &mut [(MoveList<G>, G)]) -> u64 {
    match plies {
        [] => 1,
        _ if game.phase() == Phase::Over => 0,
        [(moves, _)] => moves.fill(game).len().max(1) as u64,
        [(moves, after), deeper @ ..] => {
            if moves.fill(game).is_empty() {
                after.clone_from(game);
                after.pass();
                return count(after, deeper);
            }
            let count_after = |&legal: &G::Move| {
                after.clone_from(game);
                after.play(legal);
                count(after, deeper)
            };
            moves.iter().map(count_after).sum()
        }
    }
}
