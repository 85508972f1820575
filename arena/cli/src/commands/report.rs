//! `arena report`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use arena_learner::History;
use arena_run::Run;
use arena_view::report::{Destination, Report, Request, render, render_training};
use arena_view::web::Judging;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::game_args::StoredGameArgs;
use super::judge_args::JudgeArgs;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena report results/latest
  arena report results/latest --for ann
  arena report results/latest --game-id 17 --game-id 230 --out league.html")]
pub struct Args {
    /// The run's folder, or one that `arena train` made
    run: PathBuf,
    /// Write a report for this bot's author: its own results, games, faults and log
    #[arg(long = "for", value_name = "BOT")]
    for_bot: Option<String>,
    /// Also show the game with this id. Repeat it, or list ids with commas
    #[arg(
        long,
        value_name = "ID",
        value_delimiter = ',',
        allow_negative_numbers = true
    )]
    game_id: Vec<String>,
    /// The file to write [default: RUN/report.html, or RUN/report-BOT.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    judge: JudgeArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: StoredGameArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.run.join(arena_learner::FILE_NAME).is_file() {
        return report_training(&args);
    }
    let run = args.game.open(&args.run)?;
    let usual_path = || Destination::usual_path(&run.path, args.for_bot.as_deref());
    let path = args.out.clone().unwrap_or_else(usual_path);
    let destination = Destination::new(&path)?;
    let report = judge_and_render(&run, &args)?;

    arena_os::survive_file_size_limit()?;
    run.mark_deals_shown(report.first_unshown_deal).context(
        "no report is written, as a bot that joins this run later could be dealt what it shows; mend this, or report on a copy of the folder",
    )?;
    destination.write(&report.html)?;
    Ok(announce(&args, &path, &report.game_ids))
}

fn report_training(args: &Args) -> Result<ExitCode> {
    let file = args.run.join(arena_learner::FILE_NAME);
    ensure!(
        args.for_bot.is_none() && args.game_id.is_empty(),
        "a training keeps no games and has one bot; leave out --for and --game-id"
    );
    let history = History::read(&file).with_context(|| file.display().to_string())?;
    let usual_path = || Destination::usual_path(&args.run, None);
    let path = args.out.clone().unwrap_or_else(usual_path);
    Destination::new(&path)?.write(&render_training(&history)?)?;
    Ok(announce(args, &path, &[]))
}

fn announce(args: &Args, path: &Path, game_ids: &[u64]) -> ExitCode {
    if args.json {
        let path = path.to_string_lossy();
        println!("{:#}", json!({"path": path, "game_ids": game_ids}));
    } else {
        println!("{}", path.display());
    }
    ExitCode::SUCCESS
}

fn judge_and_render(run: &Run, args: &Args) -> Result<Report> {
    let request = Request {
        game_ids: args.game_id.clone(),
        for_bot: args.for_bot.clone(),
    };
    let judge = args.judge.if_available(&run.manifest.rules()?.start)?;
    let style = ProgressStyle::with_template("Judging {pos} of {len} games {wide_bar} {eta} left")?;
    let bar = ProgressBar::no_length().with_style(style);
    let judging = Judging {
        judge: judge.as_ref(),
        progress: &|done, games| {
            bar.set_length(games as u64);
            bar.set_position(done as u64);
        },
    };
    let report = render(run, &request, &judging);
    bar.finish_and_clear();
    report
}
