//! `arena league`.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, iter};

use anyhow::{Context, Result};
use arena_core::text::{printable, printable_lines, shell_word};
use arena_league::{AddedTeam, FinalOptions, League, ListedTeam, Marks};
use serde_json::json;

use super::conclusion::stop_flag;
use super::serve::{ListenArgs, serve};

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
    },
    /// Add teams, and print their tokens as CSV
    Add {
        /// The league's folder
        dir: PathBuf,
        /// The teams' names
        #[arg(value_name = "TEAM", required_unless_present = "from")]
        teams: Vec<String>,
        /// A class list: a CSV file with headings such as team,name,email
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
    },
    /// Replace a team's token, or the staff's
    Token {
        /// The league's folder
        dir: PathBuf,
        /// The team's name
        #[arg(required_unless_present = "staff")]
        team: Option<String>,
        /// Replace the staff's token
        #[arg(long, conflicts_with = "team")]
        staff: bool,
    },
    /// Enter and check the bots in a course system's export
    Import {
        /// The league's folder
        dir: PathBuf,
        /// A zip or a folder, with a folder, a zip or a file for each student
        export: PathBuf,
    },
    /// Play the final, with each team's bot as of the deadline
    Final {
        /// The league's folder
        dir: PathBuf,
        /// Play it although teams can still upload
        #[arg(long)]
        early: bool,
        /// Play a new final although the same bots have finished one
        #[arg(long)]
        again: bool,
    },
    /// Print the marks as CSV: the final's, or else today's
    Marks {
        /// The league's folder
        dir: PathBuf,
        /// Also write FOLDER/TEAM/results.json for each team, in Gradescope's format
        #[arg(long, value_name = "FOLDER")]
        gradescope: Option<PathBuf>,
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

/// Opens a league, whose work Ctrl-C stops.
pub fn open(dir: &Path) -> Result<League> {
    // A server must outlive a log that cannot be written.
    let warn = |problem: &str| {
        drop(writeln!(
            io::stderr(),
            "warning: {}",
            printable_lines(problem)
        ))
    };
    League::open(dir, &arena_seat::own_program()?, stop_flag()?, warn)
}

fn create(dir: &Path, game: &str, options: &[String]) -> Result<String> {
    League::create(dir, &arena_seat::own_program()?, game, options)
}

pub fn run(Args { command, json }: Args) -> Result<ExitCode> {
    match command {
        Command::Init { dir, game, options } => init(&dir, &game, &options, json)?,
        Command::Add { dir, teams, from } => add(&dir, &teams, from.as_deref(), json)?,
        Command::Token { dir, team, .. } => {
            let token = arena_league::replace_token(&open(&dir)?, team.as_deref())?;
            if json {
                println!("{:#}", json!({"token": token}));
            } else {
                println!("{token}");
            }
        }
        Command::Import { dir, export } => import(&dir, &export, json)?,
        Command::Final { dir, early, again } => {
            play_final(&dir, FinalOptions { early, again }, json)?
        }
        Command::Marks { dir, gradescope } => marks(&dir, gradescope.as_deref(), json)?,
        Command::Backup { dir, copy } => {
            arena_league::backup(&dir, &copy)?;
            if json {
                println!("{:#}", json!({"folder": copy.to_string_lossy()}));
            } else {
                println!("Copied the league to {}.", copy.display());
            }
        }
        Command::Demo { dir, game, listen } => demo(dir, &game, &listen, json)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn init(dir: &Path, game: &str, options: &[String], json: bool) -> Result<()> {
    let token = create(dir, game, options)?;
    let (settings, dir) = (dir.join("league.toml"), shell_word(&dir.to_string_lossy()));
    if json {
        println!("{:#}", json!({"token": token}));
    } else {
        println!("The staff's token is {token}\nKeep it: it is not shown again.");
        println!("The settings are in {}. Next:", settings.display());
        println!("    arena league add {dir} --from class.csv\n    arena serve {dir}");
    }
    Ok(())
}

fn add(dir: &Path, names: &[String], class_list: Option<&Path>, json: bool) -> Result<()> {
    let mut listed: Vec<_> = names.iter().map(|name| ListedTeam::named(name)).collect();
    if let Some(path) = class_list {
        let read = || {
            let mut bytes = Vec::new();
            fs::File::open(path)?
                .take(64 << 20)
                .read_to_end(&mut bytes)?;
            arena_league::read_class_list(&bytes)
        };
        listed.extend(read().with_context(|| format!("cannot use {}", path.display()))?);
    }
    let teams = arena_league::add_teams(&open(dir)?, &listed)?;
    if json {
        println!("{:#}", json!({"teams": teams}));
    } else {
        AddedTeam::write_csv(&teams, &mut io::stdout())?;
    }
    let known = teams.iter().filter(|team| team.token.is_none()).count();
    if known > 0 {
        eprintln!(
            "{known} of these were there already, and keep their tokens; `arena league token` replaces one."
        );
    }
    Ok(())
}

fn import(dir: &Path, export: &Path, json: bool) -> Result<()> {
    let league = open(dir)?;
    let results = arena_league::import(&league, export);
    let mut results = results.with_context(|| format!("cannot import {}", export.display()))?;
    eprintln!("Checking the bots of {} students or groups.", results.len());
    // The new tokens are printed even if the checks fail.
    let checked = arena_league::check_waiting_uploads(&league).and_then(|()| {
        results
            .iter_mut()
            .try_for_each(|result| result.update(&league))
    });
    if json {
        println!("{:#}", json!({"submissions": results}));
        return checked;
    }
    for result in &results {
        let team = match (&result.team, &result.token) {
            (_, Some(token)) => format!(" (a new team, with the token {token})"),
            (Some(team), None) => format!(" (team {team})"),
            (None, None) => String::new(),
        };
        println!("{}{team}: {}", result.student, result.state);
        for line in result.reason.iter().flat_map(|reason| reason.lines()) {
            println!("    {}", printable(line));
        }
    }
    checked
}

fn play_final(dir: &Path, options: FinalOptions, json: bool) -> Result<()> {
    let announce = |folder: &Path| eprintln!("Playing into {}.", folder.display());
    let result = arena_league::play_final(&open(dir)?, options, &announce)?;
    for team in &result.left_out {
        eprintln!("warning: the bot of {team} did not load, and was left out");
    }
    if json {
        println!("{:#}", serde_json::to_value(&result)?);
        return Ok(());
    }
    for place in &result.ranking {
        let about = if place.staff {
            "staff"
        } else {
            &place.pseudonym
        };
        println!("{:>4}  {} ({about})", place.rank, place.team);
    }
    println!(
        "\nThe run is {}, with the seed {}.",
        result.folder.display(),
        result.seed
    );
    Ok(())
}

fn marks(dir: &Path, gradescope: Option<&Path>, json: bool) -> Result<()> {
    let marks = Marks::of(&open(dir)?)?;
    if let Some(folder) = gradescope {
        marks.write_gradescope(folder)?;
    }
    if marks.basis() != "final" {
        eprintln!("These marks are from the live games so far, as no final has been played.");
    }
    if json {
        println!("{:#}", marks.to_json());
        return Ok(());
    }
    marks.write_csv(&mut io::stdout())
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
