//! `arena solve`.

use std::io::{IsTerminal, stderr};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};
use games::{Game, Options, ur::Ur};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use solver::{TableError, UrTable};

#[derive(clap::Args)]
pub struct Args {
    /// The game to solve
    #[arg(value_parser = [Ur::NAME])]
    game: String,
    /// An option of the game, such as pieces=3
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print the mover's chance to win in this position, such as 2,w,h/4,5,w
    #[arg(long, value_name = "POSITION")]
    value: Option<String>,
    /// Threads to solve on [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let game = position(&args)?;
    let (folder, pieces) = (solver::data_folder()?, game.pieces());
    let (table, built) = match UrTable::open(&folder, pieces) {
        Err(TableError::Missing { .. }) => (solve(&folder, pieces, args.threads)?, true),
        opened => (opened?, false),
    };

    let (path, value) = (UrTable::path(&folder, pieces), table.win_chance(&game, 0));
    let path = path.to_string_lossy();
    if args.json {
        let result = json!({"table": path, "pieces": pieces, "built": built, "value": value});
        println!("{result:#}");
    } else if args.value.is_some() {
        println!("{value:.7}");
    } else {
        let state = if built { "now" } else { "already" };
        println!("Ur with pieces={pieces} is {state} solved: {path}");
        println!("With perfect play, seat 1's chance to win is {value:.7}");
    }
    Ok(ExitCode::SUCCESS)
}

/// The position asked for, or else the start. Its mover has the first seat.
fn position(args: &Args) -> Result<Ur> {
    let options = Options::parse(&args.set)?;
    let start = Ur::new(&options)?;
    let Some(text) = &args.value else {
        return Ok(start);
    };
    let game = start.with_position(text)?;
    let (set, found) = (start.pieces(), game.pieces());
    ensure!(
        options.get("pieces").is_none() || set == found,
        "`{text}` has {found} tokens a side, but `--set` asks for pieces={set}"
    );
    Ok(game)
}

fn solve(folder: &Path, pieces: usize, threads: Option<NonZeroUsize>) -> Result<UrTable> {
    // Seldom are more layers ready at once, and each thread holds up to 55 MB.
    const USEFUL_THREADS: usize = 12;
    let threads = threads.or_else(|| std::thread::available_parallelism().ok());
    let threads = threads.map_or(1, NonZeroUsize::get).min(USEFUL_THREADS);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.with_context(|| format!("cannot start {threads} threads"))?;

    eprintln!("Solving Ur with pieces={pieces}");
    let style = ProgressStyle::with_template("{wide_bar} {percent} % of {human_len}, {eta} left")?;
    let bar = ProgressBar::no_length().with_style(style);
    let tenths_logged = AtomicU64::new(0);
    let progress = |solved, total| {
        bar.set_length(total);
        bar.set_position(solved);
        let tenths = solved * 10 / total;
        if !stderr().is_terminal() && tenths_logged.fetch_max(tenths, Ordering::Relaxed) < tenths {
            eprintln!("{} % of {total} positions", solved * 100 / total);
        }
    };
    let table = pool.install(|| solver::solve_ur(folder, pieces, progress));
    bar.finish_and_clear();
    Ok(table?)
}
