//! Changing `league.toml` from the site.

use std::fs;
use std::io::Write;

use anyhow::{Result, ensure};
use toml_edit::{DocumentMut, value};

use crate::league::{League, SETTINGS};
use crate::refusal::Refusal;
use crate::secret;
use crate::settings::Settings;
use crate::store::log;

/// The most bytes of the settings.
pub const MAX_BYTES: u64 = 256 << 10;

/// The settings' text, and the hash by which [`save`] knows it.
pub fn read(league: &League) -> Result<(String, String)> {
    let text = fs::read_to_string(league.path(SETTINGS))?;
    let hash = secret::hash(&text);
    Ok((text, hash))
}

/// A staff token must not be enough to run code outside the sandbox, or to read the machine's files.
fn ensure_names_no_new_file(old: &Settings, new: &Settings) -> Result<(), Refusal> {
    let is_new_file =
        |bot: &&String| !bot.starts_with("builtin:") || bot.contains('/') || bot.contains("with=");
    let mut bots = new.staff_bots.values().filter(is_new_file);
    let what = if new.game != old.game {
        "the game"
    } else if new.final_run.slurm != old.final_run.slurm {
        "`slurm`"
    } else if bots.any(|bot| old.staff_bots.values().all(|known| known != bot)) {
        "a staff bot that is not built in"
    } else {
        return Ok(());
    };
    Err(Refusal::forbidden(format!(
        "{what} can be set only in the file itself, on the server"
    )))
}

/// Replaces the settings, if they are sound and the file is still the one with the hash `edited`.
pub fn save(league: &League, who: &str, text: &str, edited: &str) -> Result<()> {
    let unusable = |error| Refusal::unusable(format!("the settings were not saved: {error:#}"));
    let text = text.replace("\r\n", "\n");
    ensure_names_no_new_file(
        &league.settings(),
        &Settings::parse(&text).map_err(unusable)?,
    )?;
    league.try_settings(&text).map_err(unusable)?;
    // The transaction keeps two members of the staff from saving at once.
    league.change(|db| {
        let (old, hash) = read(league)?;
        if old == text {
            return Ok(());
        }
        ensure!(
            hash == edited,
            Refusal::conflict("someone else has changed the settings meanwhile; reload the page")
        );
        let only_in = |one: &str, other: &str| {
            let lines = one
                .lines()
                .filter(|line| !other.lines().any(|known| known == *line));
            lines.map(|line| format!(" `{line}`")).collect::<String>()
        };
        let (gone, new) = (only_in(&old, &text), only_in(&text, &old));
        log::add(
            db,
            who,
            &format!("changed the settings; out:{gone}; in:{new}"),
        )?;
        let mut file = tempfile::NamedTempFile::new_in(league.path(""))?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(league.path(SETTINGS))?;
        Ok(arena_os::sync(&league.path(""))?)
    })?;
    league.reload_settings();
    Ok(())
}

/// Sets the deadline to a local time in a zone, or removes it if the time is empty.
pub fn set_deadline(league: &League, who: &str, time: &str, zone: &str) -> Result<()> {
    let (text, hash) = read(league)?;
    let broken = |error| Refusal::conflict(format!("first mend the settings: {error}"));
    let mut settings: DocumentMut = text.parse().map_err(broken)?;
    if time.trim().is_empty() {
        settings.remove("deadline");
    } else {
        let deadline = format!("{} {}", time.trim().replacen('T', " ", 1), zone.trim());
        crate::time::parse(&deadline, None).map_err(|error| Refusal::invalid(error.to_string()))?;
        settings["deadline"] = value(deadline);
    }
    save(league, who, &settings.to_string(), &hash)
}
