//! `arena review`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use arena_run::Run;
use arena_seat::Isolation;
use arena_view::review::{Request, Review, review};
use indicatif::{ProgressBar, ProgressStyle};

use super::game_args::StoredGameArgs;
use super::judge_args::JudgeChoice;
use super::seat_args::hosting;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena review results/latest
  arena review results/latest --sample 100 --worst 10
  arena review results/latest --judge builtin:negamax:depth=6")]
pub struct Args {
    /// The run's folder
    run: PathBuf,
    /// How many of each bot's worst moves to list
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(..=1000))]
    worst: u16,
    /// Review only the first N games of each pairing [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    #[command(flatten)]
    judge: JudgeChoice,
    /// Let the judge read and write your files and use the network
    #[arg(long, requires = "judge")]
    no_sandbox: bool,
    /// How many games to review at once. It changes no figure [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: StoredGameArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (run, path) = (args.game.open(&args.run)?, args.run.display());
    if let Some(threads) = args.threads {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads.into())
            .build_global()?;
    }
    let review = judge_games(&args, &run);
    let review = review.with_context(|| format!("cannot review {path}"))?;

    let (found, planned) = (review.recorded_games, run.manifest.total_games());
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

fn judge_games(args: &Args, run: &Run) -> Result<Review> {
    let isolation = if args.no_sandbox {
        Isolation::Unsandboxed
    } else {
        Isolation::ChildProcess
    };
    let judge = args
        .judge
        .judge(&run.manifest.rules()?.start, &hosting(isolation))?;
    let request = Request {
        worst: args.worst.into(),
        sample: args.sample,
    };
    let style = "{wide_bar} {human_pos}/{human_len} games, {eta} left (--sample N reviews fewer)";
    let bar =
        ProgressBar::new(request.games(run)?).with_style(ProgressStyle::with_template(style)?);
    let review = review(run, &judge, request, || bar.inc(1));
    bar.finish_and_clear();
    review
}
