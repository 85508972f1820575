//! `arena stats`.

use std::collections::HashSet;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};

use crate::stats::{ResultsFile, SprtArgs, read_results};
use crate::text::printable;

#[derive(clap::Args)]
pub struct Args {
    /// Runs' folders, or CSV files with a row a game; `-` is standard input
    #[arg(value_name = "RUN_OR_CSV", required = true)]
    inputs: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sprt: SprtArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut sets = Vec::new();
    for path in distinct_files(&args.inputs)? {
        sets.push(vec![ResultsFile::open(&path)?]);
    }
    let tally = read_results(&sets)?;
    let summary = match args.sprt.test() {
        Some(sprt) => tally.tested_summary(&sprt),
        None => tally.summary(),
    };
    ensure!(summary.games > 0, "there are no games under the header");
    match args.json {
        true => writeln!(stdout(), "{:#}", summary.to_json())?,
        false => write!(stdout(), "{summary}")?,
    }
    Ok(ExitCode::SUCCESS)
}

/// The CSV file of each input. `results/*` names the newest run twice, so repeats are dropped.
fn distinct_files(inputs: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    for input in inputs {
        let file = games_file(input)?;
        match seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())) {
            true => files.push(file),
            false => eprintln!("warning: {} is named twice, and counts once", shown(input)),
        }
    }
    Ok(files)
}

fn games_file(input: &Path) -> Result<PathBuf> {
    match input.join("games.csv") {
        _ if !input.is_dir() => Ok(input.into()),
        file if file.exists() => Ok(file),
        _ => bail!(
            "{} holds no games.csv; name a run's folder, such as results/latest, or a CSV file",
            shown(input)
        ),
    }
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
