//! What the untouched starter bot would get.

use std::fs;

use anyhow::{Context, Result, ensure};
use arena_run::Run;
use arena_stats::{Row, Tally};

use super::Part;
use crate::league::{League, Scratch, ensure_sandbox};
use crate::standings::Meeting;
use crate::{checker, child, lineup, starter};

/// About how long it plays against each staff bot, at most.
const SECONDS: f64 = 30.0;
const MAX_GAMES: f64 = 1000.0;
const MIN_GAMES: f64 = 20.0;

/// Puts the starter that teams begin with in a scratch folder, and gives its argument.
pub(crate) fn enter_starter(league: &League, scratch: &Scratch) -> Result<String> {
    let (name, _) = *starter::offered(league)
        .first()
        .context("there is no starter bot")?;
    let (file, folder) = (scratch.path("starter-file"), scratch.path("starter"));
    fs::write(&file, starter::starter(league, name)?)?;
    let entry = checker::prepare(league, &file, name, &folder, &mut String::new())?;
    let (entry, folder) = (entry.display(), folder.display());
    Ok(league.without_path(&format!("{entry}:with={folder},name=the-starter")))
}

/// Plays the starter against each staff bot that gives marks.
pub fn of_starter(league: &League) -> Result<Vec<Part>> {
    ensure_sandbox()?;
    let (settings, scratch) = (league.settings(), league.scratch()?);
    let players = lineup::current(&*league.db()?, &settings)?;
    let starter = enter_starter(league, &scratch)?;
    let mut parts = Vec::new();
    for (index, scale) in settings.marks.iter().enumerate() {
        let staff = players
            .iter()
            .find(|p| p.team.is_staff_bot && p.team.name == scale.against);
        let staff =
            staff.with_context(|| format!("the staff bot {} cannot play", scale.against))?;
        let games = (SECONDS / staff.version.seconds_a_game).clamp(MIN_GAMES, MAX_GAMES) as u64;
        let (out, mut command) = (scratch.path(&index.to_string()), league.arena());
        command.args(["run", &starter, &staff.argument()]);
        command.args((2..league.seats()).map(|_| "builtin:random"));
        command
            .args(settings.flags())
            .args(["--disqualify-faults", "0", "--out"])
            .arg(&out);
        command.args([
            "--games",
            &games.next_multiple_of(league.seats() as u64).to_string(),
        ]);
        let ended = child::run(&mut command, &|| league.is_stopping())?;
        ensure!(
            ended.status.success(),
            "the starter cannot play {}: {}",
            scale.against,
            ended.error()
        );
        parts.push(Part::new(scale, first_meeting(&Run::open(&out)?)?));
    }
    Ok(parts)
}

/// The results of a run's first bot against its second.
fn first_meeting(run: &Run) -> Result<Meeting> {
    let (mut tally, mut games) = (Tally::new(), run.games()?);
    for bot in &run.manifest.bots {
        tally.bot(&bot.name);
    }
    while let Some((game, record)) = games.read()? {
        let scores: Vec<f64> = (0..game.bots.len())
            .map(|seat| record.score(seat))
            .collect();
        tally.add(&Row {
            deal: Some(game.deal),
            bots: &game.bots,
            scores: &scores,
            at_fault: record.at_fault,
            ..Row::default()
        });
    }
    let first = tally.summary().pairings.into_iter().next();
    let pairing = first.context("it played no game")?;
    let (games, score, forfeits) = (pairing.games, pairing.score, pairing.faults);
    Ok(Meeting {
        games,
        score,
        forfeits,
    })
}
