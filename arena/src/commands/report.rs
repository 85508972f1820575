//! `arena report`.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use arena_core::for_game;
use arena_run::Run;
use arena_view::report::render;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena report results/latest
  arena report results/latest --game-id 17 --game-id 230 --out league.html")]
pub struct Args {
    /// The run's folder
    run: PathBuf,
    /// Also show the game with this id. Repeat it, or list ids with commas
    #[arg(
        long,
        value_name = "ID",
        value_delimiter = ',',
        allow_negative_numbers = true
    )]
    game_id: Vec<String>,
    /// The file to write [default: RUN/report.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let run = Run::open(&args.run)?;
    let html = for_game!(&run.manifest.settings.game, G => render::<G>(&run, &args.game_id))?;
    let file = args.out.unwrap_or_else(|| args.run.join("report.html"));
    fs::write(&file, html).with_context(|| {
        format!(
            "cannot write {}; name another file with --out",
            file.display()
        )
    })?;
    println!("{}", file.display());
    Ok(ExitCode::SUCCESS)
}
