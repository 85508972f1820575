//! `arena merge`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use arena_cluster::merge;

use super::conclusion::{print_summary, report_faults};

#[derive(clap::Args)]
#[command(after_help = "Example:
  arena merge results/part-1 results/part-2 --out results/whole")]
pub struct Args {
    /// The folder of each shard, in any order
    #[arg(value_name = "RUN", required = true)]
    shards: Vec<PathBuf>,
    /// The folder of the whole run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Exit with status 1 if a bot was left out or forfeited a game
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut warn = |warning| eprintln!("warning: {warning}");
    let (run, summary) = merge(&args.shards, &args.out, &mut warn)?;
    print_summary(&summary, args.json);
    let is_clean = report_faults(&run, args.json)?;
    eprintln!(
        "{} holds all {} games.",
        run.path.display(),
        run.manifest.total_games()
    );
    Ok(ExitCode::from(u8::from(args.strict && !is_clean)))
}
