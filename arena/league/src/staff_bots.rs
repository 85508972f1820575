//! Keeps the staff bots' versions in step with the settings and with their files.

use std::path::Path;

use anyhow::{Context, Result};

use crate::settings::Settings;
use crate::store::{Store, teams, versions};

/// Gives each staff bot that is new or changed a version, and withdraws those that are not named.
pub fn enter_staff_bots(folder: &Path, store: &Store, settings: &Settings) -> Result<()> {
    let mut bots = Vec::new();
    for (name, argument) in &settings.staff_bots {
        let bot = arena_entrants::bot_in(folder, argument);
        let bot = bot.with_context(|| format!("the staff bot `{name}` cannot play"))?;
        bots.push((name, argument, bot));
    }
    let mut db = store.connect()?;
    let db = db.transaction()?;
    for (name, argument, bot) in bots {
        let (team, build) = (teams::staff_bot(&db, name)?, bot.build.to_string());
        let newest = versions::of_team(&db, team.id)?.into_iter().next();
        match newest.filter(|newest| newest.bot == *argument) {
            Some(newest) if newest.hash == build => {}
            Some(newest) if bot.had_build(Some(&newest.hash)) => {
                let sql = "UPDATE versions SET hash = ? WHERE id = ?";
                db.execute(sql, (&build, newest.id))?;
            }
            _ => versions::add_named(&db, team.id, argument, &build)?,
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
