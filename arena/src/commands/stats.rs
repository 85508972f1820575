//! `arena stats`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use arena_core::end::FaultKind;
use arena_core::files::{GAMES, MANIFEST};
use arena_core::limits::ThinkTime;
use arena_core::text::printable;
use arena_run::{Manifest, Run};
use arena_stats::{ResultsFile, Tally, read_results};

use super::sprt_args::SprtArgs;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena stats results/latest
  arena stats monday.csv tuesday.csv --json
  arena stats results/latest --sprt -3,1")]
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

/// A CSV file, and the run whose `games.csv` it is.
struct Input {
    file: PathBuf,
    run: Option<Run>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let inputs = distinct_inputs(&args.inputs)?;
    let runs: Vec<&Run> = inputs.iter().flat_map(|input| &input.run).collect();
    warn_of_mixtures(&runs);
    let mut tally = read_results(&open_by_deals(&inputs)?)?;
    add_what_runs_know(&mut tally, &runs)?;
    let summary = match args.sprt.test() {
        Some(sprt) => tally.tested_summary(&sprt),
        None => tally.summary(),
    };
    ensure!(summary.games > 0, "there are no games under the header");
    if args.json {
        println!("{:#}", summary.to_json())
    } else {
        print!("{summary}")
    }
    Ok(ExitCode::SUCCESS)
}

/// `results/*` names the newest run twice, so repeats are dropped.
fn distinct_inputs(paths: &[PathBuf]) -> Result<Vec<Input>> {
    let (mut inputs, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        let file = games_file(path)?;
        if seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())) {
            let run = run_of(&file);
            inputs.push(Input { file, run });
        } else {
            eprintln!("warning: {} is named twice, and counts once", shown(path));
        }
    }
    Ok(inputs)
}

fn games_file(path: &Path) -> Result<PathBuf> {
    match path.join(GAMES) {
        _ if !path.is_dir() => Ok(path.into()),
        file if file.exists() => Ok(file),
        _ => bail!(
            "{} holds no {GAMES}; name a run's folder, such as results/latest, or a CSV file",
            shown(path)
        ),
    }
}

/// The rows are enough for the figures, so a damaged run is read as a loose file.
fn run_of(file: &Path) -> Option<Run> {
    let folder = file.parent().filter(|_| file.ends_with(GAMES))?;
    let run = folder.join(MANIFEST).exists().then(|| Run::open(folder))?;
    run.inspect_err(|error| eprintln!("warning: reading {GAMES} alone: {error:#}"))
        .ok()
}

/// Opens the files, in sets within which one number means one deal.
fn open_by_deals(inputs: &[Input]) -> Result<Vec<Vec<ResultsFile>>> {
    let mut sets: Vec<(&Input, Vec<ResultsFile>)> = Vec::new();
    for input in inputs {
        let mut file = ResultsFile::open(&input.file)?;
        file.may_be_cut_short = input.run.is_some();
        let related = |other: &Input| match (&input.run, &other.run) {
            (Some(a), Some(b)) => share_deals(&a.manifest, &b.manifest),
            _ => false,
        };
        match sets.iter_mut().find(|(first, _)| related(first)) {
            Some((_, files)) => files.push(file),
            None => sets.push((input, vec![file])),
        }
    }
    Ok(sets.into_iter().map(|(_, files)| files).collect())
}

fn share_deals(a: &Manifest, b: &Manifest) -> bool {
    let (ours, theirs) = (&a.settings, &b.settings);
    let shards = ours.shard.zip(theirs.shard);
    let other_shard = shards.is_some_and(|(a, b)| a.count == b.count && a.index != b.index);
    a.seed == b.seed && ours.game == theirs.game && !other_shard
}

fn warn_of_mixtures(runs: &[&Run]) {
    let game = |run: &Run| {
        let settings = &run.manifest.settings;
        (settings.game.clone(), settings.options.clone())
    };
    if runs.iter().any(|run| game(run) != game(runs[0])) {
        eprintln!("warning: these runs differ in their game or its options, yet count together");
    }
    let mut builds: BTreeMap<&str, HashSet<_>> = BTreeMap::new();
    for entrant in runs.iter().flat_map(|run| &run.manifest.bots) {
        let build = (&entrant.bot.hash, &entrant.bot.options);
        builds.entry(&entrant.name).or_default().insert(build);
    }
    for (name, _) in builds.iter().filter(|(_, builds)| builds.len() > 1) {
        let name = printable(name);
        eprintln!("warning: {name} is not the same build in every run, yet counts as one bot");
    }
}

/// Adds think times, and which bots retired or were disqualified.
fn add_what_runs_know(tally: &mut Tally, runs: &[&Run]) -> Result<()> {
    let mut think_times: BTreeMap<usize, ThinkTime> = BTreeMap::new();
    for run in runs {
        let (thinking, faults) = (run.thinking(), run.faults()?);
        for entrant in &run.manifest.bots {
            let bot = tally.bot(&entrant.name);
            if entrant.retired {
                tally.retire(bot);
            }
            if let Some(&thinking) = thinking.get(&entrant.name) {
                *think_times.entry(bot).or_default() += thinking;
            }
        }
        for fault in faults {
            if fault.kind == FaultKind::Disqualified.name() {
                let bot = tally.bot(&fault.bot);
                tally.disqualify(bot);
            }
        }
    }
    for (bot, thinking) in think_times {
        tally.set_think_time(bot, thinking.time, thinking.decisions);
    }
    Ok(())
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
