//! `arena stats`.

use std::io::{IsTerminal, stderr};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use arena_core::text::with_commas;
use arena_stats::{Columns, Progress};
use arena_view::stats::{Request, Stats, summarize};
use indicatif::ProgressBar;

use super::sprt_args::SprtArgs;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena stats results/latest
  arena stats monday.csv tuesday.csv --json
  arena stats results/latest --sprt -3,1
  arena stats club.pgn
  arena stats club.csv --columns a=White,b=Black,result=Result
  arena stats league.csv --columns a=Home,b=Away,score_a=HomeGoals,score_b=AwayGoals
  arena stats ladder.csv --columns winner=Winner,loser=Loser")]
pub struct Args {
    /// Runs' folders, PGN files, or CSV files with a row a game; `-` is standard input
    #[arg(value_name = "RUN_OR_FILE", required = true)]
    inputs: Vec<PathBuf>,
    /// Which columns of another tool's CSV hold the two players and the result
    #[arg(long, value_name = "a=COLUMN,b=COLUMN,result=COLUMN")]
    columns: Option<Columns>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sprt: SprtArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let request = Request {
        inputs: args.inputs,
        columns: args.columns,
        sprt: args.sprt.test(),
    };
    let mut status = StatusLine::new();
    let stats = summarize(&request, &mut |progress| status.show(progress));
    status.bar.finish_and_clear();
    let Stats { summary, warnings } = stats?;
    for warning in warnings {
        eprintln!("warning: {warning}");
    }
    // Printed at once, as a write for each line would take longer than the rating.
    let text = if args.json {
        format!("{:#}\n", summary.to_json())
    } else {
        summary.to_string()
    };
    print!("{text}");
    Ok(ExitCode::SUCCESS)
}

/// Says how far a job has come, once it has taken a second.
struct StatusLine {
    bar: ProgressBar,
    due: Instant,
}

impl StatusLine {
    fn new() -> Self {
        Self {
            bar: ProgressBar::new_spinner(),
            due: Instant::now() + Duration::from_secs(1),
        }
    }

    fn show(&mut self, progress: Progress) {
        if Instant::now() < self.due {
            return;
        }
        let message = match progress {
            Progress::Reading { games } => format!("Read {} games", with_commas(games)),
            Progress::Rating { bots, share } => {
                let bots = with_commas(bots as u64);
                format!("Rating {bots} players: {:.0} %", 100.0 * share)
            }
        };
        let pause = if stderr().is_terminal() {
            self.bar.set_message(message);
            self.bar.tick();
            Duration::from_millis(100)
        } else {
            eprintln!("{message}");
            Duration::from_secs(5)
        };
        self.due = Instant::now() + pause;
    }
}
