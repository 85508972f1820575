//! The commands of `arena league` for the final, the marks and copies.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use arena_core::text::with_commas;
use arena_league::final_run::{self, Estimate, FinalOptions, News};
use arena_league::marks::{self, Gradebook, Marks, Part};
use arena_league::store::log;
use arena_league::store::staff::TERMINAL;
use arena_league::time::show_seconds;
use arena_league::{copies, sources};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::{open, print};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum By {
    Team,
    Student,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum For {
    Canvas,
    Moodle,
    Blackboard,
}

#[derive(clap::Subcommand)]
pub enum Command {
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
        /// Play nothing, and say what it would take
        #[arg(long, group = "instead")]
        estimate: bool,
        /// Stop the final that is being played. This command then goes on with it
        #[arg(long, group = "instead")]
        cancel: bool,
        /// Set the latest final aside, with its marks
        #[arg(long, group = "instead")]
        discard: bool,
    },
    /// Print the marks as CSV: the final's, or else today's
    Marks {
        /// The league's folder
        dir: PathBuf,
        /// What has a row
        #[arg(long, default_value = "team", ignore_case = true)]
        by: By,
        /// Print the file that this gradebook imports
        #[arg(long = "for", value_name = "SYSTEM", ignore_case = true)]
        gradebook: Option<For>,
        /// Also write FOLDER/TEAM/results.json for each team, in Gradescope's format
        #[arg(long, value_name = "FOLDER")]
        gradescope: Option<PathBuf>,
    },
    /// Show the marks that the untouched starter bot would get
    Starter {
        /// The league's folder
        dir: PathBuf,
    },
    /// List pairs of bots that play far more alike than others do
    Copies {
        /// The league's folder
        dir: PathBuf,
    },
    /// Write each team's source code, for MOSS or JPlag
    Sources {
        /// The league's folder
        dir: PathBuf,
        /// A new folder, which gets a folder for each team
        #[arg(long, value_name = "FOLDER")]
        out: PathBuf,
    },
}

pub fn run(command: Command, json: bool) -> Result<()> {
    match command {
        Command::Final {
            dir,
            estimate: true,
            ..
        } => {
            let estimate = final_run::estimate(&open(&dir)?)?;
            print(json, json!(estimate), describe(&estimate));
        }
        Command::Final {
            dir, cancel: true, ..
        } => {
            final_run::cancel(&open(&dir)?, TERMINAL)?;
            print(
                json,
                json!({"done": "cancelled the final"}),
                "The final stops, and keeps its games.",
            );
        }
        Command::Final {
            dir, discard: true, ..
        } => {
            let done = format!(
                "discarded {}",
                final_run::discard(&open(&dir)?, TERMINAL, None)?
            );
            print(json, json!({"done": done}), format!("Done: {done}."));
        }
        Command::Final {
            dir, early, again, ..
        } => play_final(&dir, FinalOptions { early, again }, json)?,
        Command::Marks {
            dir,
            by,
            gradebook,
            gradescope,
        } => print_marks(&dir, by, gradebook, gradescope.as_deref(), json)?,
        Command::Starter { dir } => starter(&dir, json)?,
        Command::Copies { dir } => print_copies(&dir, json)?,
        Command::Sources { dir, out } => {
            let teams = sources::write_sources(&open(&dir)?, &out)?;
            for (team, _) in teams.iter().filter(|(_, files)| *files == 0) {
                eprintln!("warning: the upload of {team} holds no source");
            }
            let text = format!(
                "Wrote the source of {} teams to {}.",
                teams.iter().filter(|(_, files)| *files > 0).count(),
                out.display()
            );
            let teams: Value = teams
                .iter()
                .map(|(team, files)| json!({"team": team, "files": files}))
                .collect();
            print(
                json,
                json!({"folder": out.to_string_lossy(), "teams": teams}),
                text,
            );
        }
    }
    Ok(())
}

fn describe(estimate: &Estimate) -> String {
    let what = if estimate.goes_on {
        "The rest of the final"
    } else {
        "The final"
    };
    let (time, games) = (show_seconds(estimate.seconds), with_commas(estimate.games));
    let mut lines = vec![format!("{what} takes about {time}, for {games} games.")];
    lines.extend(estimate.notes.iter().cloned());
    lines.extend(
        estimate
            .obstacle
            .iter()
            .map(|cause| format!("It cannot be played: {cause}.")),
    );
    lines.join("\n")
}

fn play_final(dir: &Path, options: FinalOptions, json: bool) -> Result<()> {
    let league = open(dir)?;
    let bar =
        ProgressBar::no_length().with_style(ProgressStyle::with_template("{wide_bar} {msg}")?);
    let tell = |news: News| match news {
        News::Starting(estimate) => {
            eprintln!("{}", describe(estimate));
            if let Err(error) = league.change(|db| log::add(db, TERMINAL, "started the final")) {
                league.report(format!("cannot write to the log: {error:#}"));
            }
        }
        News::Progress(progress) => {
            let left = show_seconds(progress.expected_seconds - progress.seconds);
            bar.set_length(progress.expected_seconds.ceil() as u64);
            bar.set_position(progress.seconds as u64);
            bar.set_message(format!(
                "{} games, about {left} left",
                with_commas(progress.games)
            ));
        }
    };
    let result = final_run::play_final(&league, options, &tell);
    bar.finish_and_clear();
    let result = result?;
    for team in &result.left_out {
        eprintln!("warning: the bot of {team} did not load, and was left out");
    }
    let mut text = String::new();
    for place in &result.ranking {
        let about = if place.staff {
            "staff"
        } else {
            &place.pseudonym
        };
        let tie = if place.tied_with_next { '≈' } else { ' ' };
        text += &format!("{:>4}{tie} {} ({about})\n", place.rank, place.team);
    }
    if !result.is_cup {
        text += &format!(
            "\nThe ranking rests on {} games.",
            with_commas(result.games)
        );
        if result.ranking.iter().any(|place| place.tied_with_next) {
            text += " They cannot tell a team with ≈ from the next.";
        }
    }
    let first = &result.first;
    text += &format!(
        "\nThe run is {}, with the seed {}.",
        first.folder.display(),
        first.seed
    );
    if result.runs.len() > 1 {
        text += &format!(
            " The final's other {} runs are beside it.",
            result.runs.len() - 1
        );
    }
    print(json, json!(result), text);
    Ok(())
}

fn print_marks(
    dir: &Path,
    by: By,
    gradebook: Option<For>,
    gradescope: Option<&Path>,
    json: bool,
) -> Result<()> {
    let marks = Marks::of(&open(dir)?)?;
    if let Some(folder) = gradescope {
        marks.write_gradescope(folder)?;
    }
    if !marks.is_final {
        eprintln!("These marks are from the live games so far, as no final has been played.");
    }
    let is_by_team = by == By::Team && gradebook.is_none();
    let notes: Vec<(String, String)> = if is_by_team {
        let unmarked = marks.teams.iter().filter(|line| line.marks().0.is_none());
        unmarked
            .map(|line| (line.team.name.clone(), line.note.clone()))
            .collect()
    } else {
        let unmarked = marks
            .by_student()
            .into_iter()
            .filter(|line| line.marks.0.is_none());
        unmarked
            .map(|line| (line.person.full_label(), line.note))
            .collect()
    };
    for (who, note) in notes {
        eprintln!("warning: no marks for {who}: {note}");
    }
    let out = &mut io::stdout();
    match gradebook {
        _ if json => println!(
            "{:#}",
            if is_by_team {
                marks.to_json()
            } else {
                marks.students_json()
            }
        ),
        Some(For::Canvas) => out.write_all(&marks.for_gradebook(Gradebook::Canvas)?)?,
        Some(For::Moodle) => out.write_all(&marks.for_gradebook(Gradebook::Moodle)?)?,
        Some(For::Blackboard) => out.write_all(&marks.for_gradebook(Gradebook::Blackboard)?)?,
        None if is_by_team => marks.write_csv(out)?,
        None => marks.write_students_csv(out)?,
    }
    Ok(())
}

fn starter(dir: &Path, json: bool) -> Result<()> {
    let parts = marks::of_starter(&open(dir)?)?;
    let (sum, out_of) = (marks::sum(&parts), marks::out_of(&parts));
    let mut text = format!("The starter bot would get {sum} of {out_of}.");
    for part in &parts {
        text += &format!(
            "\n    {} of {} against {}, with {} %",
            part.marks,
            part.out_of,
            part.against,
            part.percent()
        );
    }
    let against: Value = parts.iter().map(Part::to_json).collect();
    print(
        json,
        json!({"marks": sum, "out_of": out_of, "against": against}),
        text,
    );
    Ok(())
}

fn print_copies(dir: &Path, json: bool) -> Result<()> {
    let pairs = copies::find_copies(&open(dir)?)?;
    let mut text = String::new();
    for pair in &pairs {
        text += &format!(
            "{} and {} choose alike in {:.1} % of positions",
            pair.a,
            pair.b,
            100.0 * pair.agreement
        );
        text += &match pair.usual {
            _ if pair.starter => "; both play as the starter bot does.\n".to_owned(),
            Some(usual) => format!(
                ", and others of their strength in {:.1} %.\n",
                100.0 * usual
            ),
            None => ".\n".to_owned(),
        };
    }
    text += if pairs.is_empty() {
        "No two bots play unusually alike."
    } else {
        "These are leads and no proof: read the code."
    };
    print(json, json!({"pairs": pairs}), text);
    Ok(())
}
