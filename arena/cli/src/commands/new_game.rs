//! `arena new-game`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use arena_entrants::{library_of, sdk};
use serde_json::json;

use super::new::{as_argument, ensure_free, last_name};

#[derive(clap::Args)]
#[command(
    after_help = "A game runs inside the arena with your rights, and not in the bots' sandbox.

Example:
  arena new-game mygame
  arena build mygame
  arena run --game mygame.so"
)]
pub struct Args {
    /// Where the game's crate goes, and so its name. Nothing may be there yet
    path: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let name = last_name(&args.path)?;
    let path = args.path.with_file_name(name);
    let (source, library) = (path.join("src/lib.rs"), library_of(&path));
    ensure_free(&library)?;
    ensure_free(&path)?;
    sdk::write_folder(&path, sdk::game_folder(name))
        .with_context(|| format!("cannot write {}", path.display()))?;
    if args.json {
        println!(
            "{:#}",
            json!({"path": path, "source": source, "library": library})
        );
        return Ok(ExitCode::SUCCESS);
    }
    let (folder, library) = (as_argument(&path)?, as_argument(&library)?);
    println!(
        "Made a game. Its rules are in {}, and start as those of Pig.\n\n\
         Build it, and check its rules:\n  arena build {folder}\n  arena check {library}\n\
         Play a tournament:\n  arena run mcts random simple --game {library}",
        source.display()
    );
    Ok(ExitCode::SUCCESS)
}
