//! `arena new-game`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use arena_entrants::{library_of, sdk};
use arena_game_loader::AnyGame;
use serde_json::json;

use super::new::{as_argument, ensure_free, last_name, write_script};

#[derive(clap::Args)]
#[command(
    after_help = "A game runs inside the arena with your rights, and not in the bots' sandbox.

Examples:
  arena new-game mygame.py
  arena new-game mygame
  arena build mygame
  arena run --game mygame.so"
)]
pub struct Args {
    /// Where the game goes, and so its name: a .py file, or a folder for a Rust crate. Nothing may be there yet
    path: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let name = last_name(&args.path)?;
    let path = args.path.with_file_name(name);
    if name.ends_with(".py") {
        return in_python(&path, args.json);
    }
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
    let (folder, library) = (as_argument(&path), as_argument(&library));
    println!(
        "Made a game. Its rules are in {}, and start as those of Pig.\n\n\
         Build it, and check its rules:\n  arena build {folder}\n  arena check {library}\n\
         Play a tournament:\n  arena run mcts random simple --game {library}",
        source.display()
    );
    Ok(ExitCode::SUCCESS)
}

/// Writes the game, and a starter bot beside it.
fn in_python(path: &Path, as_json: bool) -> Result<ExitCode> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let bot = path.with_file_name(format!("{stem}_bot.py"));
    ensure_free(path)?;
    ensure_free(&bot)?;
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    write_script(path, sdk::python_game()).with_context(|| cannot_write(path))?;
    let game = AnyGame::load(&path.to_string_lossy())?;
    write_script(&bot, &sdk::python_bot(&game)).with_context(|| cannot_write(&bot))?;
    if as_json {
        println!("{:#}", json!({"path": path, "source": path, "bot": bot}));
        return Ok(ExitCode::SUCCESS);
    }
    let (game, bot) = (as_argument(path), as_argument(&bot));
    println!(
        "Made a game in {game}, which starts as noughts and crosses, and a bot for it in {bot}.\n\n\
         Check its rules:\n  arena check --game {game}\n\
         Play a tournament:\n  arena run {bot} builtin:mcts builtin:random --game {game} --games 100"
    );
    Ok(ExitCode::SUCCESS)
}
