//! `arena submit`.

use std::path::{self, Path};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use arena_cluster::{Job, Submission, is_finished, shard_folder};
use arena_core::deal::fresh_seed;
use arena_core::format::FormatSettings;
use arena_core::plan::Shard;
use arena_engine::request::Request;
use arena_run::{Folder, Run};
use clap::parser::ValueSource;
use clap::{ArgAction, Args as _};

use super::conclusion::command_to_go_on;
use super::run;

const USUAL_SHARDS: u64 = 8;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  arena submit bots --game quoridor --games 10000 --shards 32 --time 2:00:00 --out results/big
  arena submit bots --game ur --sbatch=--constraint=avx2 --dry-run")]
pub struct Args {
    #[command(flatten)]
    run: run::Args,
    /// How many array tasks share the run [default: 8]
    #[arg(long, help_heading = "Slurm", value_name = "N", value_parser = clap::value_parser!(u64).range(1..=Shard::MAX))]
    shards: Option<u64>,
    /// The partition to run in
    #[arg(long, help_heading = "Slurm")]
    partition: Option<String>,
    /// The time limit of each task, as Slurm writes it
    #[arg(long, help_heading = "Slurm")]
    time: Option<String>,
    /// The account to charge
    #[arg(long, help_heading = "Slurm")]
    account: Option<String>,
    /// The quality of service
    #[arg(long, help_heading = "Slurm")]
    qos: Option<String>,
    /// The memory of each task, as Slurm writes it
    #[arg(long, help_heading = "Slurm")]
    mem: Option<String>,
    /// The cores of each task [default: --threads, or 1]
    #[arg(long, help_heading = "Slurm", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    cpus_per_task: Option<u16>,
    /// Any other option of sbatch; repeatable
    #[arg(
        long,
        help_heading = "Slurm",
        value_name = "OPTION",
        allow_hyphen_values = true
    )]
    sbatch: Vec<String>,
    /// Print the script, and submit nothing
    #[arg(long, help_heading = "Slurm")]
    dry_run: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let request = args.run.tournament()?.request()?;
    ensure!(
        request.settings.format == FormatSettings::RoundRobin,
        "only a round robin can be cut into shards; leave out --format"
    );
    ensure!(
        request.settings.shard.is_none(),
        "submit plays every shard; give their number with --shards"
    );
    for bot in &request.lineup.left_out {
        eprintln!("warning: left out {bot}");
    }
    let (found, seats) = (request.lineup.bots.len(), request.settings.seats);
    ensure!(
        found >= seats,
        "the game has {seats} seats, but {found} bots were found"
    );

    let out = request
        .out
        .clone()
        .unwrap_or_else(|| Folder::timestamped(&request.settings.game));
    let job = plan(&args, &request, &out)?;
    if args.dry_run {
        print!("{}", job.dry_run()?);
        return Ok(ExitCode::SUCCESS);
    }
    let (left, all) = (job.left.len(), job.submission.shards);
    if left == 0 && Folder::stored_manifest(&out)?.is_some() && is_finished(&Run::open(&out)?)? {
        println!("{} is finished; there is nothing to submit.", out.display());
        return Ok(ExitCode::SUCCESS);
    }
    match job.submit()? {
        (Some(array), merge) => println!(
            "Submitted {left} of {all} shards as job {array}, and their merge as job {merge}."
        ),
        (None, merge) => println!("All shards are finished. Submitted their merge as job {merge}."),
    }
    let again = command_to_go_on(&out, &args.run.flags);
    println!(
        "The results will be in {}. If a task fails, finish with:\n    {again}",
        out.display()
    );
    Ok(ExitCode::SUCCESS)
}

fn plan(args: &Args, request: &Request, out: &Path) -> Result<Job> {
    let submission = submission(args, request, out)?;
    let mut left = Vec::new();
    for index in 1..=submission.shards {
        if !is_shard_finished(&shard_folder(out, index), request)? {
            left.push(index);
        }
    }
    let flags = &args.run.flags;
    let cpus_per_task = args
        .cpus_per_task
        .map(usize::from)
        .or(flags.threads)
        .unwrap_or(1);
    let threads = format!("--threads={}", flags.threads.unwrap_or(cpus_per_task));
    let passed = [
        ("partition", &args.partition),
        ("time", &args.time),
        ("account", &args.account),
        ("qos", &args.qos),
        ("mem", &args.mem),
    ];
    let passed = passed
        .into_iter()
        .filter_map(|(name, value)| Some(format!("--{name}={}", value.as_ref()?)));
    let for_merge = [("--json", flags.json), ("--strict", flags.strict)].into_iter();
    Ok(Job {
        out: path::absolute(out)?,
        submission,
        left,
        run_arguments: [vec![threads], run_arguments()].concat(),
        merge_arguments: for_merge
            .filter(|&(_, is_set)| is_set)
            .map(|(flag, _)| flag.to_owned())
            .collect(),
        slurm_options: passed.chain(args.sbatch.iter().cloned()).collect(),
        cpus_per_task,
    })
}

/// This submission, which takes its seed and shards from an earlier one in the same folder.
fn submission(args: &Args, request: &Request, out: &Path) -> Result<Submission> {
    let (mut settings, folder) = (request.settings.clone(), out.display());
    let Some(stored) = Submission::stored(out)? else {
        ensure!(
            Folder::stored_manifest(out)?.is_none(),
            "{folder} holds another run; choose another --out"
        );
        let seed = request.seed.clone().map_or_else(fresh_seed, Ok)?;
        return Ok(Submission::new(
            seed,
            args.shards.unwrap_or(USUAL_SHARDS),
            settings,
        ));
    };
    settings.balances_seats = stored.settings.balances_seats;
    let other_seed = request.seed.as_ref().filter(|&seed| *seed != stored.seed);
    let other_shards = args.shards.filter(|&shards| shards != stored.shards);
    let difference = (stored.settings.difference(&settings))
        .or(other_seed.map(|_| "another --seed".to_owned()))
        .or(other_shards.map(|shards| format!("--shards {}, not {shards}", stored.shards)));
    if let Some(difference) = difference {
        bail!("the run in {folder} has {difference}; give its settings, or choose another --out");
    }
    if let Some(job) = stored.live_job().filter(|_| !args.dry_run) {
        bail!(
            "job {job} is still at work in {folder}; wait for it, or cancel it with `scancel {job}`"
        );
    }
    Ok(Submission::new(stored.seed, stored.shards, settings))
}

/// Fails if the shard was begun with other bots, as it would then never merge.
fn is_shard_finished(folder: &Path, request: &Request) -> Result<bool> {
    let Some(manifest) = Folder::stored_manifest(folder)? else {
        return Ok(false);
    };
    let bots = &request.lineup.bots;
    let named = bots.len() + request.lineup.left_out.len();
    ensure!(
        manifest
            .bots
            .iter()
            .all(|entrant| bots.iter().any(|bot| bot.is_same_as(&entrant.bot)))
            && manifest.bots.len() + manifest.left_out.len() == named,
        "{} was played by other bots or builds; choose another --out",
        folder.display()
    );
    is_finished(&Run {
        path: folder.into(),
        manifest,
    })
}

/// The arguments of this call that each shard's `arena run` takes as they are.
fn run_arguments() -> Vec<String> {
    const HANDLED_HERE: [&str; 6] = ["seed", "out", "threads", "build", "json", "strict"];
    let given = Args::augment_args(clap::Command::new("submit"))
        .get_matches_from(std::env::args_os().skip(1));
    let (mut flags, mut bots) = (Vec::new(), vec!["--".to_owned()]);
    for argument in run::Args::augment_args(clap::Command::new("run")).get_arguments() {
        let id = argument.get_id().as_str();
        if HANDLED_HERE.contains(&id) || given.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        let values = given
            .get_raw(id)
            .into_iter()
            .flatten()
            .map(|value| value.to_string_lossy());
        match (argument.get_long(), argument.get_action()) {
            (Some(name), ArgAction::SetTrue) => flags.push(format!("--{name}")),
            (Some(name), _) => flags.extend(values.map(|value| format!("--{name}={value}"))),
            (None, _) => bots.extend(values.map(String::from)),
        }
    }
    [flags, bots].concat()
}
