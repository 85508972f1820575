//! `arena new`.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use arena_entrants::library_of;
use arena_entrants::sdk::{self, Language};
use arena_game_loader::AnyGame;
use arena_os::{LIBRARY, shell_word};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::game_args::GameParser;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena new mybot --game ur
  arena new bots/walls --game quoridor --lang c
  arena new sower --game oware --lang python")]
pub struct Args {
    /// Where the bot goes. Nothing may be there yet
    path: PathBuf,
    /// The game that it plays, or the .so file of a game of your own
    #[arg(long, value_parser = GameParser)]
    game: String,
    /// Its language [default: rust, or python if PATH ends in .py]
    #[arg(long, value_parser = language_parser())]
    lang: Option<Language>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn language_parser() -> impl TypedValueParser<Value = Language> {
    PossibleValuesParser::new([
        PossibleValue::new("rust").help("A crate, with its code in src/lib.rs"),
        PossibleValue::new("c")
            .help("A folder, with its code in bot.c. Rename that to bot.cpp for C++"),
        PossibleValue::new("java").help("A folder, with its code in Bot.java"),
        PossibleValue::new("python").help("One file, PATH.py"),
    ])
    .map(|name| match &*name {
        "rust" => Language::Rust,
        "c" => Language::C,
        "java" => Language::Java,
        _ => Language::Python,
    })
}

pub fn run(args: Args) -> Result<ExitCode> {
    let name = last_name(&args.path)?;
    let mut path = args.path.with_file_name(name);
    let is_script = name.ends_with(".py");
    let usual = if is_script {
        Language::Python
    } else {
        Language::Rust
    };
    let language = args.lang.unwrap_or(usual);
    if language == Language::Python {
        path.as_mut_os_string()
            .push(if is_script { "" } else { ".py" });
    } else {
        ensure!(
            !is_script,
            "{name} is a name for a Python bot; leave out its .py"
        );
        let built = if language == Language::Java {
            "jar"
        } else {
            LIBRARY
        };
        ensure_free(&library_of(&path).with_extension(built))?;
    }
    ensure_free(&path)?;
    create(&AnyGame::load(&args.game)?, &path, name, language)?;
    let source = language
        .main_file()
        .map_or(path.clone(), |file| path.join(file));
    if args.json {
        println!("{:#}", json!({"bot": path, "source": source}));
    } else {
        print_next_steps(&path, &source, &args.game);
    }
    Ok(ExitCode::SUCCESS)
}

pub fn last_name(path: &Path) -> Result<&str> {
    let is_plain = path
        .to_str()
        .is_some_and(|text| !text.contains(char::is_control));
    ensure!(
        is_plain,
        "{path:?} must be UTF-8, without control characters"
    );
    let name = path.file_name().and_then(OsStr::to_str);
    let name = name.with_context(|| format!("{path:?} must end in a name"))?;
    ensure!(
        !name.starts_with('.'),
        "{name} would be hidden; leave out its first dot"
    );
    ensure!(
        !name.ends_with(&format!(".{LIBRARY}")),
        "{name} is a name for a library; leave out its .{LIBRARY}"
    );
    ensure!(
        arena_os::is_file_name(name),
        "no file can be called {name} on this system; choose another name"
    );
    Ok(name)
}

pub fn ensure_free(path: &Path) -> Result<()> {
    ensure!(
        path.symlink_metadata().is_err(),
        "{} already exists, and the arena never overwrites; choose another path",
        path.display()
    );
    Ok(())
}

/// Makes the whole bot or none of it.
fn create(game: &AnyGame, path: &Path, name: &str, language: Language) -> Result<()> {
    let written = match (language, game.file()) {
        (Language::Python, _) => write_script(path, &sdk::python_bot(game)),
        (Language::Java, _) => sdk::write_folder(path, sdk::bot_folder(game, language, name)),
        (_, Some(file)) if file.source.is_some() => bail!(
            "a game in Python has no types for a compiled bot; use --lang python, or enter any program by `exec:`"
        ),
        (Language::C, Some(_)) => {
            bail!("a game of your own has no C header; use --lang rust or --lang python")
        }
        (_, Some(file)) => {
            let files = sdk::bot_for_plugin(file.path.as_ref(), game.name(), name)?;
            sdk::write_folder(path, files)
        }
        (_, None) => sdk::write_folder(path, sdk::bot_folder(game, language, name)),
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

pub fn write_script(path: &Path, source: &str) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let written = File::create_new(path)?.write_all(source.as_bytes());
    written.inspect_err(|_| drop(fs::remove_file(path)))
}

/// A path as it must be typed in a command.
pub fn as_argument(path: &Path) -> String {
    let text = path.to_string_lossy();
    let unlike_a_flag = if text.starts_with('-') { "./" } else { "" };
    format!("{unlike_a_flag}{}", shell_word(&text))
}

fn print_next_steps(path: &Path, source: &Path, game: &str) {
    let build = if path == source { "" } else { " --build" };
    let (bot, game) = (as_argument(path), as_argument(game.as_ref()));
    println!(
        "Made a bot for {game}. Its code is in {}.\n\n\
         Play it:\n  arena run {bot} builtin:random --game {game}{build}\n\
         Find out whether it beats a baseline:\n  arena compare {bot} builtin:simple --game {game}{build}",
        source.display()
    );
}
