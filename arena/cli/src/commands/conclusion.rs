//! How a run ends for its user: what went wrong, where the results are, and how to go on.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, bail};
use arena_core::end::FaultKind;
use arena_core::files::FAULTS;
use arena_core::text::printable;
use arena_engine::{Cancel, Conclusion};
use arena_os::shell_path;
use arena_run::{FaultRow, Run};
use arena_stats::Summary;
use arena_view::faults::{Message, group_by};

use super::match_args::MatchArgs;

const INTERRUPTED: u8 = 130;

/// A switch that Ctrl-C turns on. A second Ctrl-C ends the process at once.
pub fn stop_on_signals() -> Result<Cancel> {
    Ok(stop_flag()?.into())
}

/// The same, as a plain flag.
pub fn stop_flag() -> Result<Arc<AtomicBool>> {
    arena_os::survive_file_size_limit()?;
    Ok(arena_os::flag_interrupts(INTERRUPTED.into())?)
}

/// An error with its causes, and the remedy if the system's own words lack one.
pub fn explain(error: &anyhow::Error) -> String {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref());
    if causes.any(arena_os::is_in_use) {
        return format!("{error}: it is open in another program, such as Excel; close it there");
    }
    format!("{error:#}")
}

/// This very command, made to name the run's folder.
pub fn command_to_go_on(folder: &Path, flags: &MatchArgs) -> String {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    if flags.out.is_none() {
        let end = words
            .iter()
            .position(|word| word == "--")
            .unwrap_or(words.len());
        words.splice(end..end, ["--out".into(), folder.into()]);
    }
    words
        .iter()
        .map(|word| shell_path(word.as_ref()))
        .collect::<Vec<_>>()
        .join(" ")
}

/// For each bot with faults, the first that cost it a game, and how to see it.
fn describe_faults(folder: &Path, faults: &[FaultRow]) -> String {
    let played = faults
        .iter()
        .filter(|fault| fault.kind != FaultKind::Disqualified.name());
    let mut text = String::new();
    for group in group_by(played, |fault| &fault.bot) {
        let (first, forfeits) = (group.example, group.forfeits);
        let count = match group.unconfirmed {
            0 => format!("{forfeits} forfeited"),
            others => {
                format!("{forfeits} forfeited, and {others} that did not recur when played alone")
            }
        };
        let (id, kind, folder) = (first.game_id, &first.kind, shell_path(folder));
        let (bot, Message { cause, details }) = (&first.bot, Message::new(&first.message));
        text += &printable(&format!("{bot}: {count}. Game {id}, {kind}: {cause}"));
        text.extend(details.lines().flat_map(|line| ["\n    | ", line]));
        text += &format!("\n    arena replay {folder} {id} --rerun\n");
    }
    if !text.is_empty() {
        text = format!(
            "Faults, all listed in {}:\n{text}\n",
            folder.join(FAULTS).display()
        );
    }
    text
}

/// Prints a run's faults, and says whether every bot played and none forfeited.
pub fn report_faults(run: &Run, as_json: bool) -> Result<bool> {
    let faults = run.listed_faults()?;
    if as_json {
        eprint!("{}", describe_faults(&run.path, &faults))
    } else {
        print!("{}", describe_faults(&run.path, &faults))
    }
    Ok(run.manifest.left_out.is_empty() && !faults.iter().any(|fault| fault.forfeit))
}

pub fn print_summary(summary: &Summary, as_json: bool) {
    if as_json {
        println!("{:#}", summary.to_json())
    } else {
        println!("{summary}")
    }
}

/// Says what follows the results, and gives the exit status.
pub fn conclude(conclusion: Conclusion, flags: &MatchArgs) -> Result<ExitCode> {
    let (run, games) = (&conclusion.run, conclusion.games);
    let go_on = command_to_go_on(&run.path, flags);
    if let Some(error) = &conclusion.error {
        bail!(
            "{}\nThe games on disk are kept. Once that is mended, go on with:\n    {go_on}",
            explain(error)
        );
    }
    let is_clean = report_faults(run, flags.json || flags.prints_events())?;

    if !conclusion.is_finished() {
        let total = run.manifest.total_games();
        eprintln!("Interrupted after {games} of {total} games. Go on with:\n    {go_on}");
        return Ok(ExitCode::from(INTERRUPTED));
    }
    let (new, seconds) = (conclusion.new_games, conclusion.elapsed.as_secs_f64());
    eprintln!(
        "Played {new} games in {seconds:.1} s. {} holds all {games}.",
        run.path.display()
    );
    Ok(ExitCode::from(u8::from(flags.strict && !is_clean)))
}
