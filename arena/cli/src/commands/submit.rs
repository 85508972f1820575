//! `arena submit`.

use std::env;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use arena_cluster::{Job, Plan, Submitted};
use arena_core::plan::Shard;
use arena_run::Folder;
use clap::parser::ValueSource;
use clap::{ArgAction, Args as _};
use serde_json::json;

use super::conclusion::command_to_go_on;
use super::run;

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
    for bot in &request.lineup.left_out {
        eprintln!("warning: left out {bot}");
    }
    let out = request.out.clone();
    let out = out.unwrap_or_else(|| Folder::timestamped(&request.settings.game));
    let job = job(&args, Plan::new(&request, args.shards, &out)?)?;
    if args.dry_run {
        print!("{}", job.dry_run()?);
        return Ok(ExitCode::SUCCESS);
    }
    let (left, all) = (job.plan.left.clone(), job.plan.submission.shards);
    let submitted = (!job.plan.is_finished()?)
        .then(|| job.submit())
        .transpose()?;
    if args.run.flags.json {
        let submitted = submitted.as_ref();
        let result = json!({
            "folder": out.to_string_lossy(),
            "shards": all,
            "submitted_shards": left,
            "array_job": submitted.and_then(|jobs| jobs.array),
            "merge_job": submitted.map(|jobs| jobs.merge),
            "cluster": submitted.and_then(|jobs| jobs.cluster.as_ref()),
        });
        println!("{result:#}");
    } else {
        print_jobs(&args, &out, submitted, &format!("{} of {all}", left.len()));
    }
    Ok(ExitCode::SUCCESS)
}

fn print_jobs(args: &Args, out: &Path, submitted: Option<Submitted>, shards: &str) {
    let Some(Submitted { array, merge, .. }) = submitted else {
        return println!("{} is finished; there is nothing to submit.", out.display());
    };
    match array {
        Some(array) => {
            println!("Submitted {shards} shards as job {array}, and their merge as job {merge}.")
        }
        None => println!("All shards are finished. Submitted their merge as job {merge}."),
    }
    println!(
        "The results will be in {}. If a task fails, finish with:\n    {}",
        out.display(),
        command_to_go_on(out, &args.run.flags)
    );
}

fn job(args: &Args, plan: Plan) -> Result<Job> {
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
        plan,
        program: env::current_exe()?,
        working_folder: env::current_dir()?,
        run_arguments: [vec![threads], run_arguments()].concat(),
        merge_arguments: for_merge
            .filter(|&(_, is_set)| is_set)
            .map(|(flag, _)| flag.to_owned())
            .collect(),
        slurm_options: passed.chain(args.sbatch.iter().cloned()).collect(),
        cpus_per_task,
    })
}

/// The arguments of this call that each shard's `arena run` takes as they are.
fn run_arguments() -> Vec<String> {
    const HANDLED_HERE: [&str; 7] = [
        "seed",
        "seed_file",
        "out",
        "threads",
        "build",
        "json",
        "strict",
    ];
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
