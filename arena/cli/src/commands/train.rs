//! `arena train`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use arena_core::limits::parse_time;
use arena_learner::{Checkpoint, Event, Length, OPPONENTS, Plan, train};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::game_args::GameArgs;
use crate::terminal::Output;

/// The length of the progress bar.
const STEPS: u64 = 1000;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena train --game connect-four --time 5m --out learned
  arena train --game connect-four --time 20m --out learned   goes on for 15 minutes more
  arena run learned builtin:negamax --game connect-four
  arena report learned                                       plots its strength")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The CPU time to train for in all, over every core and with what DIR has had before
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "10m")]
    time: Duration,
    /// Train for this many games instead. With --threads 1, the seed then settles the bot
    #[arg(long, value_name = "N", conflicts_with = "time")]
    games: Option<NonZeroU64>,
    /// The folder that becomes the bot. If it is one already, its training goes on
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Threads to train on [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Decides the first weights and every game
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let threads = args
        .threads
        .and_then(|threads| NonZeroUsize::new(threads.into()));
    let threads = threads.or_else(|| std::thread::available_parallelism().ok());
    let plan = Plan {
        start: &args.game.start()?,
        folder: &args.out,
        length: (args.games).map_or(Length::Time(args.time), |games| Length::Games(games.get())),
        threads: threads.unwrap_or(NonZeroUsize::MIN),
        seed: args.seed,
    };
    let output = if args.json {
        Output::Error
    } else {
        Output::Standard
    };
    let style = ProgressStyle::with_template("{wide_bar} {percent} %, {eta} left")?;
    let bar = ProgressBar::new(STEPS).with_style(style);
    let show = |progress| bar.set_position((STEPS as f64 * plan.length.done(&progress)) as u64);
    let trained = train(&plan, &|event| match event {
        Event::Began(history) if plan.length.done(&history.progress) >= 1.0 => {
            output
                .say("It has had that much training already. Ask for more in all, and it goes on.");
        }
        Event::Began(history) => {
            let verb = if history.progress.games == 0 {
                "Learning"
            } else {
                "Going on with"
            };
            output.say(format_args!("{verb} {}\n", history.game));
            let names = OPPONENTS.map(|name| format!("{:>16}", format!("v {name}")));
            output.say(format_args!(
                "{:>8}{:>10}{}",
                "CPU-s",
                "Games",
                names.concat()
            ));
            show(history.progress);
            bar.reset_eta();
        }
        Event::Progressed(progress) => show(progress),
        Event::Measured(checkpoint) => bar.suspend(|| output.say(row(checkpoint))),
    });
    bar.finish_and_clear();
    let folder = args.out.to_string_lossy();
    let history = trained.with_context(|| format!("cannot train {folder}"))?;
    if args.json {
        let mut result = json!(history);
        result["path"] = json!(folder);
        println!("{result:#}");
    } else {
        println!("\n{folder} is a bot. `arena report {folder}` plots its strength.");
    }
    Ok(ExitCode::SUCCESS)
}

fn row(Checkpoint { progress, against }: &Checkpoint) -> String {
    let cell = |name| match against.get(name) {
        Some(found) => format!("{:>7.0} % of {:>3}", 100.0 * found.score, found.games),
        None => format!("{:>16}", "-"),
    };
    let cells = OPPONENTS.map(cell).concat();
    format!("{:>8.1}{:>10}{cells}", progress.seconds, progress.games)
}
