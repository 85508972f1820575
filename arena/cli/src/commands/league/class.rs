//! The commands of `arena league` for teams, students, tokens and hand-ins.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arena_core::text::printable;
use arena_league::class_list::{self, Answers, ClassList, read_class_list};
use arena_league::import::{self, Effect, Owner};
use arena_league::roster::{self, AddedTeam, find_student, find_team};
use arena_league::store::staff::{self, SHARED, TERMINAL};
use arena_league::store::{hand_ins, log, teams, versions};
use serde_json::json;

use super::{open, print};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add teams and students, and print the new teams' tokens as CSV
    Add {
        /// The league's folder
        dir: PathBuf,
        /// The teams' names
        #[arg(value_name = "TEAM", required_unless_present = "from")]
        teams: Vec<String>,
        /// A class list: a CSV file with headings such as team,name,email
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
        /// The heading of the list's column of teams, or `none`
        #[arg(long, value_name = "HEADING", requires = "from")]
        team_column: Option<String>,
        /// What the names of the groups that are teams start with
        #[arg(long, value_name = "TEXT", requires = "from")]
        teams_like: Option<String>,
        /// What the names of the groups that are no teams start with
        #[arg(long, value_name = "TEXT", requires = "from")]
        not_teams: Option<String>,
        /// Show what it would do, and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Replace a team's token, every team's, or the staff's
    #[command(group = clap::ArgGroup::new("whose").required(true))]
    Token {
        /// The league's folder
        dir: PathBuf,
        /// The team's name
        #[arg(group = "whose")]
        team: Option<String>,
        /// Replace the staff's token
        #[arg(long, group = "whose")]
        staff: bool,
        /// Replace every team's token, and print them as CSV
        #[arg(long, group = "whose")]
        all: bool,
    },
    /// Give a member of the staff an account, or a new token for it
    Staff {
        /// The league's folder
        dir: PathBuf,
        /// The name that the log shows
        name: String,
        /// Remove the account
        #[arg(long)]
        remove: bool,
    },
    /// Rename, merge or delete a team
    #[command(group = clap::ArgGroup::new("change").required(true))]
    Team {
        /// The league's folder
        dir: PathBuf,
        /// The team's name
        team: String,
        /// Its new name
        #[arg(long, value_name = "NAME", group = "change")]
        rename: Option<String>,
        /// The team that takes its students and versions
        #[arg(long, value_name = "TEAM", group = "change")]
        merge_into: Option<String>,
        /// Take it and its students out of the league
        #[arg(long, group = "change")]
        delete: bool,
    },
    /// Move a student to another team
    Move {
        /// The league's folder
        dir: PathBuf,
        /// The student's name, mail address or id
        student: String,
        /// The team's name
        #[arg(required_unless_present = "out")]
        team: Option<String>,
        /// Take the student out of the class
        #[arg(long, conflicts_with = "team")]
        out: bool,
    },
    /// Enter and check the bots in a course system's export
    Import {
        /// The league's folder
        dir: PathBuf,
        /// A zip or a folder, with a folder, a zip or a file for each student
        export: PathBuf,
        /// Show what it would do, and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Say whose an unmatched hand-in is
    Assign {
        /// The league's folder
        dir: PathBuf,
        /// The number that the import gave it
        number: i64,
        /// A student's name, mail address or id, or a team's name
        #[arg(required_unless_present = "drop")]
        owner: Option<String>,
        /// It is nobody's
        #[arg(long, conflicts_with = "owner")]
        drop: bool,
    },
    /// Make an upload the one that plays for its team
    Choose {
        /// The league's folder
        dir: PathBuf,
        /// The upload's id
        upload: i64,
    },
}

pub fn run(command: Command, json: bool) -> Result<()> {
    let league = match command {
        Command::Add {
            dir,
            teams,
            from,
            team_column,
            teams_like,
            not_teams,
            dry_run,
        } => {
            let answers = Answers {
                team_column: team_column.unwrap_or_default(),
                teams_like: teams_like.unwrap_or_default(),
                not_teams: not_teams.unwrap_or_default(),
            };
            let list = from.map(|path| read(&path, &answers));
            return add(
                &dir,
                &teams,
                list.transpose()?.unwrap_or_default(),
                dry_run,
                json,
            );
        }
        Command::Token {
            dir, staff: true, ..
        } => return account(&dir, SHARED, json),
        Command::Token { dir, team, .. } => return replace_tokens(&dir, team.as_deref(), json),
        Command::Staff {
            dir,
            name,
            remove: false,
        } => return account(&dir, &name, json),
        Command::Import {
            dir,
            export,
            dry_run,
        } => return enter(&dir, &export, dry_run, json),
        Command::Staff { dir, name, .. } => {
            let league = open(&dir)?;
            league.change(|db| {
                staff::remove(db, &name)?;
                log::add(db, TERMINAL, &format!("removed the account {name}"))
            })?;
            league
        }
        Command::Team {
            dir,
            team,
            rename,
            merge_into,
            ..
        } => {
            let league = open(&dir)?;
            let find = |name: &str| find_team(&*league.db()?, name);
            match (rename, merge_into) {
                (Some(name), _) => roster::rename(&league, TERMINAL, &find(&team)?, &name)?,
                (_, Some(other)) => {
                    roster::merge(&league, TERMINAL, &find(&team)?, &find(&other)?)?
                }
                _ => roster::delete(&league, TERMINAL, &find(&team)?)?,
            }
            league
        }
        Command::Move {
            dir, student, team, ..
        } => {
            let league = open(&dir)?;
            let db = league.db()?;
            let team = team.map(|name| find_team(&db, &name)).transpose()?;
            roster::move_student(
                &league,
                TERMINAL,
                &find_student(&db, &student)?,
                team.as_ref(),
            )?;
            league
        }
        Command::Assign {
            dir, number, owner, ..
        } => {
            let league = open(&dir)?;
            let owner = owner
                .map(|text| Owner::named(&*league.db()?, &text))
                .transpose()?;
            import::assign(&league, TERMINAL, number, &owner.unwrap_or(Owner::Nobody))?;
            arena_league::check_waiting_uploads(&league)?;
            league
        }
        Command::Choose { dir, upload } => {
            let league = open(&dir)?;
            league.change(|db| {
                let version = versions::get(db, upload)?;
                let team = teams::get(db, version.team)?;
                let deadline = league.settings().deadline_with(team.extension);
                ensure!(
                    !team.is_staff_bot && hand_ins::can_be_chosen(db, team.id, upload, deadline)?,
                    "only an upload that was accepted, came in time and is not withdrawn can play"
                );
                hand_ins::choose(db, upload)?;
                log::add(
                    db,
                    TERMINAL,
                    &format!("chose version {} of {}", version.number, team.name),
                )
            })?;
            league
        }
    };
    let change = log::list(&*league.db()?, i64::MAX, 1)?
        .pop()
        .context("the change was not logged")?;
    print(
        json,
        json!({"done": change.what}),
        format!("Done: {}.", change.what),
    );
    Ok(())
}

fn read(path: &Path, answers: &Answers) -> Result<ClassList> {
    let read = || {
        let mut bytes = Vec::new();
        fs::File::open(path)?
            .take(class_list::MAX_BYTES + 1)
            .read_to_end(&mut bytes)?;
        read_class_list(&bytes, answers)
    };
    read().with_context(|| format!("cannot use {}", path.display()))
}

fn add(
    dir: &Path,
    names: &[String],
    mut list: ClassList,
    is_dry_run: bool,
    json: bool,
) -> Result<()> {
    names.iter().for_each(|name| list.add_name(name));
    list.teams.rotate_right(names.len());
    let mut enrolled = roster::enrol(&open(dir)?, TERMINAL, &list, is_dry_run)?;
    let known = enrolled
        .teams
        .iter()
        .filter(|team| team.token.is_none())
        .count();
    if is_dry_run {
        for team in enrolled
            .teams
            .iter_mut()
            .filter(|team| team.token.is_some())
        {
            (team.token, team.pseudonym) = (None, String::new());
        }
    }
    if json {
        println!(
            "{:#}",
            json!({"teams": enrolled.teams, "notes": enrolled.notes})
        );
    } else {
        AddedTeam::write_csv(&enrolled.teams, &mut io::stdout())?;
    }
    enrolled
        .notes
        .iter()
        .for_each(|note| eprintln!("note: {note}"));
    if known > 0 {
        eprintln!(
            "{known} of these were there already, and keep their tokens; `arena league token` replaces one."
        );
    }
    if is_dry_run {
        eprintln!("Nothing was changed.");
    }
    Ok(())
}

fn account(dir: &Path, name: &str, json: bool) -> Result<()> {
    let token = open(dir)?.change(|db| {
        log::add(
            db,
            TERMINAL,
            &format!("gave the account {name} a new token"),
        )?;
        staff::issue_token(db, name)
    })?;
    print(json, json!({"token": token}), &token);
    Ok(())
}

fn replace_tokens(dir: &Path, team: Option<&str>, json: bool) -> Result<()> {
    let league = open(dir)?;
    let db = league.db()?;
    let teams = team.map_or_else(|| teams::list(&db), |name| Ok(vec![find_team(&db, name)?]))?;
    let teams = roster::replace_tokens(&league, TERMINAL, &teams)?;
    match teams
        .first()
        .and_then(|first| first.token.as_ref())
        .filter(|_| team.is_some())
    {
        Some(token) => print(json, json!({"token": token}), token),
        None if json => println!("{:#}", json!({"teams": teams})),
        None => AddedTeam::write_csv(&teams, &mut io::stdout())?,
    }
    Ok(())
}

fn enter(dir: &Path, export: &Path, is_dry_run: bool, json: bool) -> Result<()> {
    let league = open(dir)?;
    let done = import::import(&league, TERMINAL, export, is_dry_run);
    let mut done = done.with_context(|| format!("cannot import {}", export.display()))?;
    // The new tokens are printed even if the checks fail.
    let checked = if is_dry_run {
        eprintln!("This is what it would do. Nothing was changed.");
        Ok(())
    } else {
        eprintln!(
            "Checking the bots of {} students or groups.",
            done.submissions.len()
        );
        arena_league::check_waiting_uploads(&league).and_then(|()| done.update(&league))
    };
    if json {
        println!("{:#}", json!(done));
        return checked;
    }
    let dir = arena_os::shell_path(dir);
    for result in &done.submissions {
        let team = match (&result.team, result.token.as_deref()) {
            (_, Some("")) => " (a new team)".to_owned(),
            (_, Some(token)) => format!(" (a new team, with the token {token})"),
            (Some(team), None) => format!(" (team {team})"),
            (None, None) => String::new(),
        };
        println!("{}{team}: {}", result.student, result.state);
        let notes = result.notes();
        for line in result
            .reason
            .iter()
            .chain(&notes)
            .flat_map(|text| text.lines())
        {
            println!("    {}", printable(line));
        }
        if let Some(number) = result.unmatched {
            println!("    arena league assign {dir} {number} STUDENT");
        }
        if let Some(id) = result
            .id
            .filter(|_| result.effect == Some(Effect::Undecided))
        {
            println!("    arena league choose {dir} {id}");
        }
    }
    if !done.ignored.is_empty() {
        println!("In nobody's hand-in: {}", done.ignored.join(", "));
    }
    checked
}
