//! `arena export`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use arena_core::text::with_commas;
use arena_run::Run;
use arena_view::gnubg::export_mat;
use arena_view::replay::Recorded;
use arena_view::review::Sample;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Backgammon as text, which GNU Backgammon imports
    Mat,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena export results/latest --format mat --out matches
  arena export results/latest --format mat --out matches --game-id 17")]
pub struct Args {
    /// The run's folder
    run: PathBuf,
    /// The kind of file to write
    #[arg(long, value_enum, ignore_case = true, default_value = "mat")]
    format: Format,
    /// The folder for the files, one for each pairing [default: RUN/mat]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write only the first N games of each pairing [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// Write only the game with this id. Repeat it, or list ids with commas
    #[arg(
        long,
        value_name = "ID",
        value_delimiter = ',',
        allow_negative_numbers = true,
        conflicts_with = "sample"
    )]
    game_id: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let run = Run::open(&args.run)?;
    let find = |id: &String| Ok(Recorded::find(&run, id)?.scheduled.id);
    let ids: BTreeSet<u64> = args.game_id.iter().map(find).collect::<Result<_>>()?;
    let mut sample = Sample::new(args.sample);
    let export = match args.format {
        Format::Mat => export_mat(
            &run,
            &args.out.unwrap_or(args.run.join("mat")),
            &mut |game| sample.takes(game) && (ids.is_empty() || ids.contains(&game.id)),
        )?,
    };
    for note in &export.notes {
        eprintln!("note: {note}");
    }
    let path = args.run.display();
    ensure!(
        !export.files.is_empty(),
        "{path} has no played game to export"
    );
    if args.json {
        println!("{}", serde_json::to_string_pretty(&export)?);
        return Ok(ExitCode::SUCCESS);
    }
    for file in &export.files {
        let plural = if file.games == 1 { "" } else { "s" };
        println!(
            "{} ({} game{plural})",
            file.path.display(),
            with_commas(file.games)
        );
    }
    Ok(ExitCode::SUCCESS)
}
