//! From a waiting upload to its verdict: it is unpacked, built if it is source, and checked.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use arena_seat::{BuildLimits, ConfinedBuilder};
use serde::Deserialize;

use crate::league::{BOTS, League, RUST_KIT, UPLOADS};
use crate::refusal::Refusal;
use crate::settings::Settings;
use crate::store::teams;
use crate::store::versions::{self, State, Version};
use crate::unpack::unpack;
use crate::{child, files, lineup};

/// A bot is never blamed for a failure with less free space than this.
const MIN_FREE_BYTES: u64 = 1 << 20;
/// What starting a bot's process takes on a busy machine.
const MOST_START_SECONDS: f64 = 0.2;

/// What `arena check --json` prints.
#[derive(Deserialize)]
struct Report {
    checks: Vec<Check>,
}

#[derive(Deserialize)]
struct Check {
    bot: String,
    fit: bool,
    games: Option<u64>,
    seconds_a_game: Option<f64>,
    note: Option<String>,
    message: Option<String>,
    remedy: Option<String>,
}

struct Accepted {
    bot: String,
    seconds_a_game: f64,
}

/// What came of a turn at checking an upload.
#[derive(PartialEq, Eq)]
pub enum Turn {
    Done,
    /// Another thread or process has the team in hand.
    Taken,
    /// It takes longer than this turn allows, and still waits.
    TooShort,
}

/// Gives an upload its verdict, if that takes no longer than `allowed`.
///
/// An error is the machine's and not the bot's, and leaves the upload waiting.
pub fn check_upload(league: &League, version: &Version, allowed: Duration) -> Result<Turn> {
    // One check for each team at a time, so that a team's slow uploads hold up only its own.
    let Some(_lock) = league.try_lock(&format!("team-{}", version.team))? else {
        return Ok(Turn::Taken);
    };
    if versions::get(&*league.db()?, version.id)?.state != State::Waiting {
        return Ok(Turn::Done);
    }
    let mut trial = Trial {
        league,
        settings: &league.settings(),
        version,
        folder: format!("{BOTS}/{}", version.id),
        log: String::new(),
        began: Instant::now(),
        allowed,
    };
    let verdict = trial.run();
    let free_bytes = arena_os::free_bytes(&league.path(BOTS))?;
    if verdict.is_err() {
        files::remove_folder_if_any(&league.path(&trial.folder))?;
    }
    if league.is_stopping() && verdict.is_err() {
        return Ok(Turn::Done);
    }
    if trial.began.elapsed() >= allowed && verdict.is_err() {
        return Ok(Turn::TooShort);
    }
    let mut db = league.db()?;
    let db = db.transaction()?;
    match verdict {
        Ok(accepted) => versions::accept(&db, version.id, &accepted.bot, accepted.seconds_a_game)?,
        Err(error) => {
            let reason = trial.without_paths(&error.downcast::<Refusal>()?.message);
            ensure!(free_bytes >= MIN_FREE_BYTES, "the disk is full");
            trial.log += &format!("Rejected: {reason}\n");
            versions::reject(&db, version.id, &reason)?;
        }
    }
    versions::set_check_log(&db, version.id, &trial.without_paths(&trial.log))?;
    db.commit()?;
    league.wake();
    Ok(Turn::Done)
}

/// Unpacks a file into a folder, builds it if it is source, and gives the bot's file.
pub(crate) fn prepare(
    league: &League,
    file: &Path,
    file_name: &str,
    folder: &Path,
    log: &mut String,
) -> Result<PathBuf> {
    prepare_within(league, file, file_name, folder, Duration::MAX, log)
}

fn prepare_within(
    league: &League,
    file: &Path,
    file_name: &str,
    folder: &Path,
    time: Duration,
    log: &mut String,
) -> Result<PathBuf> {
    let limits = &league.settings().uploads;
    files::remove_folder_if_any(folder)?;
    let entry = unpack(file, file_name, folder, limits)?;
    if entry.is_dir() {
        return build(league, &entry, limits.build_time.min(time), log);
    }
    Ok(entry)
}

/// Builds a folder of source. The library goes into that folder, where its data files are.
fn build(league: &League, source: &Path, time: Duration, log: &mut String) -> Result<PathBuf> {
    let builder = ConfinedBuilder {
        program: league.program().into(),
        kit: league.path(RUST_KIT),
        limits: BuildLimits {
            time,
            ..BuildLimits::default()
        },
    };
    let scratch = league.scratch()?;
    let kind = arena_entrants::library_of(source);
    let library = source
        .join("bot")
        .with_extension(kind.extension().unwrap_or_default());
    let built = scratch.path("built");
    let report = builder.build(source, &built, league.stop_flag())?;
    *log += &format!("$ arena build\n{}\n", report.log.trim_end());
    report.outcome.map_err(Refusal::unusable)?;
    if library.is_dir() {
        fs::remove_dir_all(&library)?;
    }
    fs::rename(built, &library)?;
    Ok(library)
}

/// The steps of one check. A [`Refusal`] from any of them rejects the bot.
struct Trial<'a> {
    league: &'a League,
    settings: &'a Settings,
    version: &'a Version,
    /// Where the bot is to stay, within the league's folder.
    folder: String,
    log: String,
    began: Instant,
    allowed: Duration,
}

impl Trial<'_> {
    fn run(&mut self) -> Result<Accepted> {
        let (league, version) = (self.league, self.version);
        let folder = league.path(&self.folder);
        let file = league.path(UPLOADS).join(&version.hash);
        let entry = prepare_within(
            league,
            &file,
            &version.file_name,
            &folder,
            self.allowed,
            &mut self.log,
        )?;
        let bot = entry.strip_prefix(league.path(""))?.to_string_lossy();
        let seconds_a_game = self.check(&bot)?;
        files::sync_tree(&folder)?;
        Ok(Accepted {
            bot: bot.into(),
            seconds_a_game,
        })
    }

    /// Runs `arena check`, and gives the time that the bot takes in a game.
    fn check(&mut self, bot: &str) -> Result<f64> {
        let (league, settings) = (self.league, self.settings);
        let name = teams::get(&*league.db()?, self.version.team)?.pseudonym;
        self.log += &format!("$ arena check {bot} {}\n", settings.rules());
        let mut command = league.arena();
        command.args(["check", "--json", &lineup::entered(bot, &name)]);
        let (began, limit) = (Instant::now(), settings.uploads.check_time);
        let should_stop = || {
            league.is_stopping() || began.elapsed() > limit || self.began.elapsed() > self.allowed
        };
        let ended = child::run(command.args(settings.flags()), &should_stop)?;
        if ended.was_stopped {
            bail!(Refusal::unusable(format!(
                "its check took over {}; make it play faster",
                humantime::format_duration(limit)
            )));
        }
        let report = serde_json::from_str::<Report>(&ended.stdout).ok();
        let Some(check) = report.and_then(|mut report| report.checks.pop()) else {
            self.ensure_machine_works()?;
            bail!(Refusal::unusable(ended.error()));
        };
        if !check.fit {
            let parts = [check.message, check.remedy].map(Option::unwrap_or_default);
            bail!(Refusal::unusable(parts.join("\nTo fix it: ")));
        }
        ensure!(
            check.bot == name,
            Refusal::unusable("a file's name holds a `:`; rename it")
        );
        let games = check.games.unwrap_or(1).max(1);
        self.log += &format!("Accepted: it played {games} legal games.\n");
        self.log.extend(check.note.map(|note| note + "\n"));
        // A bot that sleeps uses no CPU time. The check also plays its first dozen games alone, twice.
        let alone = 2.0 * games.min(12) as f64;
        let playing = began.elapsed().as_secs_f64() - (alone + 4.0) * MOST_START_SECONDS;
        Ok(check
            .seconds_a_game
            .unwrap_or_default()
            .max(playing / (games as f64 + alone)))
    }

    /// An error if even the simplest bot cannot be checked now.
    fn ensure_machine_works(&self) -> Result<()> {
        let mut command = self.league.arena();
        command.args(["check", "builtin:random", "--games", "1"]);
        let ended = child::run(command.args(self.settings.flags()), &|| false)?;
        let works = ended.status.success().then_some(());
        works.with_context(|| ended.error())
    }

    /// Text that names files as the team does.
    fn without_paths(&self, text: &str) -> String {
        let text = self.league.without_path(text);
        text.replace(&format!("{}/", self.folder), "")
    }
}
