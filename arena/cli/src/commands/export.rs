//! `arena export`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use arena_core::plan::ScheduledGame;
use arena_core::text::with_commas;
use arena_run::Run;
use arena_view::gnubg::{Export, export_mat};
use arena_view::npz::{TrainingData, export_npz};
use arena_view::replay::Recorded;
use arena_view::review::Sample;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Backgammon as text, which GNU Backgammon imports
    Mat,
    /// Any game as arrays for numpy, with a row for each decision
    Npz,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena export results/latest --format mat --out matches
  arena export results/latest --format mat --out matches --game-id 17
  arena export results/latest --format npz --out games.npz")]
pub struct Args {
    /// The run's folder
    run: PathBuf,
    /// The kind of file to write
    #[arg(long, value_enum, ignore_case = true, default_value = "mat")]
    format: Format,
    /// The folder for mat files, or the npz file [default: RUN/mat or RUN/games.npz]
    #[arg(long, value_name = "PATH")]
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
    let wanted = &mut |game: &ScheduledGame| {
        sample.takes(game) && (ids.is_empty() || ids.contains(&game.id))
    };
    let out = |usual: &str| args.out.clone().unwrap_or(args.run.join(usual));
    match args.format {
        Format::Mat => show_mat(&export_mat(&run, &out("mat"), wanted)?, &args)?,
        Format::Npz => show_npz(&export_npz(&run, &out("games.npz"), wanted)?, &args)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn counted(count: u64, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", with_commas(count))
}

fn show_notes(notes: &[String]) {
    notes.iter().for_each(|note| eprintln!("note: {note}"));
}

fn show_mat(export: &Export, args: &Args) -> Result<()> {
    show_notes(&export.notes);
    let path = args.run.display();
    ensure!(
        !export.files.is_empty(),
        "{path} has no played game to export"
    );
    if args.json {
        println!("{}", serde_json::to_string_pretty(export)?);
        return Ok(());
    }
    for file in &export.files {
        println!("{} ({})", file.path.display(), counted(file.games, "game"));
    }
    Ok(())
}

fn show_npz(data: &TrainingData, args: &Args) -> Result<()> {
    show_notes(&data.notes);
    if args.json {
        println!("{}", serde_json::to_string_pretty(data)?);
        return Ok(());
    }
    let (games, rows) = (counted(data.games, "game"), counted(data.rows, "row"));
    println!("{} ({games}, {rows})", data.path.display());
    Ok(())
}
