//! `arena review`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use arena_run::Run;
use arena_view::review::{Review, evaluator, review};
use games::{Game, with_game};
use indicatif::ProgressBar;

#[derive(clap::Args)]
pub struct Args {
    /// The folder of a run of Ur
    run: PathBuf,
    /// How many of each bot's worst moves to list
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(..=1000))]
    worst: u16,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let run = Run::open(&args.run)?;
    let (game, path) = (&run.manifest.settings.game, args.run.display());
    let review = with_game!(game, G => review_as::<G>(&run, args.worst.into()));
    let review = review.with_context(|| format!("{path} is a run of an unknown game, {game:?}"))?;
    let review = review.with_context(|| format!("cannot review {path}"))?;

    let (found, planned) = (review.games, run.manifest.total_games());
    ensure!(found > 0, "{path} has no recorded game to review");
    if found < planned {
        eprintln!("warning: the record holds only {found} of the run's {planned} games");
    }
    if args.json {
        println!("{}", serde_json::to_string_pretty(&review)?)
    } else {
        print!("{review}")
    }
    Ok(ExitCode::SUCCESS)
}

fn review_as<G: Game>(run: &Run, worst: usize) -> Result<Review> {
    let evaluator = evaluator(&run.manifest.rules::<G>()?.start)?;
    let bar = ProgressBar::new(run.manifest.total_games());
    let review = review(run, &*evaluator, worst, |games| bar.set_position(games));
    bar.finish_and_clear();
    review
}
