//! Keeps the staff bots' versions in step with the settings and with their files.

use std::io::Cursor;
use std::path::{Component, Path};

use anyhow::{Context, Result, bail, ensure};

use crate::settings::Settings;
use crate::store::{Store, teams, versions};
use crate::{files, secret};

/// Covers the folder of each file that a command names within the league's. The command is
/// relative to that folder, where this process is not, so the arena cannot identify it as usual.
fn command_hash(league: &Path, command: &str) -> Result<String> {
    let mut hashes = String::new();
    for word in shlex::split(command).unwrap_or_default() {
        let is_within = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        let file = league.join(&word);
        if !Path::new(&word).components().all(is_within) || !file.is_file() {
            continue;
        }
        hashes += &match file.parent().filter(|&folder| folder != league) {
            Some(folder) => {
                let mut archive = Cursor::new(Vec::new());
                files::zip_folder(folder, "", &mut archive)?;
                secret::hash_bytes(archive.get_ref())
            }
            None => secret::hash_file(&file)?,
        };
    }
    Ok(secret::hash(&hashes))
}

/// Tells one build of a staff bot from another.
fn staff_bot_hash(folder: &Path, argument: &str) -> Result<String> {
    if let Some(("exec" | "qtp" | "gtp", command)) = argument.split_once(':') {
        return command_hash(folder, command);
    }
    let argument = if argument.starts_with("builtin:") {
        argument.to_owned()
    } else {
        folder.join(argument).to_string_lossy().into()
    };
    let lineup = arena_entrants::gather(&[argument], false)?;
    if let Some(left_out) = lineup.left_out.first() {
        bail!("{}", left_out.cause);
    }
    let [bot] = &lineup.bots[..] else {
        bail!("it names several bots");
    };
    ensure!(
        bot.source.file().and_then(Path::parent) != Some(folder),
        "a bot can read its folder, so move it to one of its own, such as staff/NAME/"
    );
    Ok(bot.build.clone().unwrap_or(bot.hash.clone()))
}

/// Gives each staff bot that is new or changed a version, and withdraws those that are not named.
pub fn enter_staff_bots(folder: &Path, store: &Store, settings: &Settings) -> Result<()> {
    let mut bots = Vec::new();
    for (name, bot) in &settings.staff_bots {
        let hash = staff_bot_hash(folder, bot);
        let hash = hash.with_context(|| format!("the staff bot `{name}` cannot play"))?;
        bots.push((name, bot, hash));
    }
    let mut db = store.connect()?;
    let db = db.transaction()?;
    for (name, bot, hash) in bots {
        let team = teams::staff_bot(&db, name)?;
        let newest = versions::of_team(&db, team.id)?.into_iter().next();
        if !newest.is_some_and(|newest| newest.bot == *bot && newest.hash == hash) {
            versions::add_named(&db, team.id, bot, &hash)?;
        }
    }
    for team in teams::with_staff_bots(&db)? {
        if team.is_staff_bot {
            let is_named = settings.staff_bots.contains_key(&team.name);
            teams::set_withdrawn(&db, team.id, !is_named)?;
        }
    }
    Ok(db.commit()?)
}
