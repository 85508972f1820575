//! `arena league`.

mod class;
mod end_of_term;

use std::iter;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use arena_league::League;
use arena_league::store::log;
use arena_league::time::rfc_3339;
use arena_os::shell_word;
use serde_json::{Value, json};

use super::serve::{ListenArgs, open, serve};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena league demo                              a league to look at
  arena league init contest --game ur
  arena league add contest --from class.csv > tokens.csv
  arena serve contest
  arena league final contest
  arena league marks contest > marks.csv")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make a league, and print the staff's token
    Init {
        /// A new or empty folder
        dir: PathBuf,
        /// The game: its name, or the path of its plugin
        #[arg(long)]
        game: String,
        /// An option of the game; `arena games` lists them
        #[arg(long = "set", value_name = "KEY=VALUE")]
        options: Vec<String>,
        /// Take the teams, the students and all the tokens from this league, for a further assignment
        #[arg(long, value_name = "DIR")]
        class_of: Option<PathBuf>,
    },
    #[command(flatten)]
    Class(class::Command),
    #[command(flatten)]
    EndOfTerm(end_of_term::Command),
    /// List who changed what, oldest first
    Log {
        /// The league's folder
        dir: PathBuf,
    },
    /// Copy a league, even while it is served. To restore it, serve the copy
    Backup {
        /// The league's folder
        dir: PathBuf,
        /// A new folder
        copy: PathBuf,
    },
    /// Serve a league whose teams are the house bots
    Demo {
        /// A new folder to keep it in [default: a temporary one]
        dir: Option<PathBuf>,
        /// The game
        #[arg(long, default_value = "ur")]
        game: String,
        #[command(flatten)]
        listen: ListenArgs,
    },
}

/// Prints the JSON, or else the text.
fn print(as_json: bool, json: Value, text: impl std::fmt::Display) {
    if as_json {
        println!("{json:#}")
    } else {
        println!("{text}")
    }
}

fn create(dir: &Path, game: &str, options: &[String]) -> Result<String> {
    League::create(dir, &arena_os::own_program()?, game, options)
}

pub fn run(Args { command, json }: Args) -> Result<ExitCode> {
    match command {
        Command::Init {
            dir,
            game,
            options,
            class_of,
        } => init(&dir, &game, &options, class_of.as_deref(), json)?,
        Command::Class(command) => class::run(command, json)?,
        Command::EndOfTerm(command) => end_of_term::run(command, json)?,
        Command::Log { dir } => {
            let mut changes = log::list(&*open(&dir)?.db()?, i64::MAX, i64::MAX)?;
            changes.reverse();
            let lines = changes
                .iter()
                .map(|c| format!("{}  {} {}", rfc_3339(c.time), c.who, c.what));
            print(
                json,
                json!({"changes": changes}),
                lines.collect::<Vec<_>>().join("\n"),
            );
        }
        Command::Backup { dir, copy } => {
            arena_league::backup(&dir, &copy)?;
            let text = format!("Copied the league to {}.", copy.display());
            print(json, json!({"folder": copy.to_string_lossy()}), text);
        }
        Command::Demo { dir, game, listen } => demo(dir, &game, &listen, json)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn init(
    dir: &Path,
    game: &str,
    options: &[String],
    class_of: Option<&Path>,
    json: bool,
) -> Result<()> {
    let (settings, word) = (dir.join("league.toml"), shell_word(&dir.to_string_lossy()));
    let next = format!("The settings are in {}. Next:", settings.display());
    if let Some(earlier) = class_of {
        League::create_for_class(dir, &arena_os::own_program()?, game, options, earlier)?;
        let same = format!(
            "The staff and the teams have the same tokens as in {}.",
            earlier.display()
        );
        print(
            json,
            json!({"token": null}),
            format!("{same}\n{next}\n    arena serve {word}"),
        );
        return Ok(());
    }
    let token = create(dir, game, options)?;
    let text = format!(
        "The staff's token is {token}\nKeep it: it is not shown again.\n{next}\n    arena league add {word} --from class.csv\n    arena serve {word}"
    );
    print(json, json!({"token": token}), text);
    Ok(())
}

fn demo(dir: Option<PathBuf>, game: &str, listen: &ListenArgs, json: bool) -> Result<()> {
    let temporary = tempfile::tempdir()?;
    let dir = dir.unwrap_or(temporary.path().join("Demo"));
    let token = create(&dir, game, &[])?;
    let league = open(&dir)?;
    let teams = arena_league::add_demo_teams(&league)?;
    if !json {
        let tokens = teams
            .iter()
            .map(|team| (&*team.team, team.token.as_deref()));
        println!("Sign in with any of these tokens.");
        for (name, token) in iter::once(("The staff", Some(&*token))).chain(tokens) {
            println!("    {name:<16}{}", token.unwrap_or_default());
        }
    }
    serve(
        league,
        listen,
        json.then(|| json!({"token": token, "teams": teams})),
    )
}
