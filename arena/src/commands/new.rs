//! `arena new`.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use arena_bots::library_of;
use arena_bots::sdk::{self, Language};
use arena_core::for_game;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use games::Game;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena new mybot --game ur
  arena new bots/walls --game quoridor --lang c
  arena new sower --game oware --lang python")]
pub struct Args {
    /// Where the bot goes. Nothing may be there yet
    path: PathBuf,
    /// The game that it plays
    #[arg(long, value_parser = PossibleValuesParser::new(games::names()))]
    game: String,
    /// Its language [default: rust, or python if PATH ends in .py]
    #[arg(long, value_parser = language_parser())]
    lang: Option<Language>,
}

fn language_parser() -> impl TypedValueParser<Value = Language> {
    PossibleValuesParser::new([
        PossibleValue::new("rust").help("A crate, with its code in src/lib.rs"),
        PossibleValue::new("c")
            .help("A folder, with its code in bot.c. Rename that to bot.cpp for C++"),
        PossibleValue::new("python").help("One file, PATH.py"),
    ])
    .map(|name| match &*name {
        "rust" => Language::Rust,
        "c" => Language::C,
        _ => Language::Python,
    })
}

pub fn run(args: Args) -> Result<ExitCode> {
    let name = bot_name(&args.path)?;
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
        ensure_free(&library_of(&path))?;
    }
    ensure_free(&path)?;
    for_game!(&args.game, G => {
        create::<G>(&path, name, language).with_context(|| format!("cannot write {}", path.display()))
    })?;
    print_next_steps(&path, language, &args.game)?;
    Ok(ExitCode::SUCCESS)
}

fn bot_name(path: &Path) -> Result<&str> {
    let is_plain = path
        .to_str()
        .is_some_and(|text| !text.contains(char::is_control));
    ensure!(
        is_plain,
        "{path:?} must be UTF-8, without control characters"
    );
    let name = path.file_name().and_then(OsStr::to_str);
    let name = name.with_context(|| format!("{path:?} must end in a name for the bot"))?;
    ensure!(
        !name.starts_with('.'),
        "{name} would be hidden; leave out its first dot"
    );
    ensure!(
        !name.ends_with(".so"),
        "{name} is a name for a library; leave out its .so"
    );
    Ok(name)
}

fn ensure_free(path: &Path) -> Result<()> {
    ensure!(
        path.symlink_metadata().is_err(),
        "{} already exists, and `arena new` never overwrites; choose another path",
        path.display()
    );
    Ok(())
}

/// Makes the whole bot or none of it.
fn create<G: Game>(path: &Path, name: &str, language: Language) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    if language == Language::Python {
        let written = File::create_new(path)?.write_all(sdk::python_bot::<G>().as_bytes());
        return written.inspect_err(|_| drop(fs::remove_file(path)));
    }
    fs::create_dir(path)?;
    let mut written = sdk::write_files(path, sdk::bot_folder::<G>(language, name));
    if language == Language::Rust {
        written = written.and_then(|()| sdk::refresh(path));
    }
    written.inspect_err(|_| drop(fs::remove_dir_all(path)))
}

fn print_next_steps(path: &Path, language: Language, game: &str) -> Result<()> {
    let (source, build) = match language.main_file() {
        Some(file) => (path.join(file), " --build"),
        None => (path.to_owned(), ""),
    };
    let text = path.to_string_lossy();
    let unlike_a_flag = if text.starts_with('-') { "./" } else { "" };
    let bot = format!("{unlike_a_flag}{}", shlex::try_quote(&text)?);
    println!(
        "Made a bot for {game}. Its code is in {}.\n\n\
         Play it:\n  arena run {bot} builtin:random --game {game}{build}\n\
         Find out whether it beats a baseline:\n  arena compare {bot} builtin:simple --game {game}{build}",
        source.display()
    );
    Ok(())
}
