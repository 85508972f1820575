//! Taking an upload. Its receipt is given only once the file and its row are on the disk.

use std::fs;
use std::path::Path;

use anyhow::Result;
use rusqlite::Connection;

use crate::league::{League, UPLOADS, ensure_sandbox};
use crate::refusal::Refusal;
use crate::settings::{Settings, show_size};
use crate::store::teams::{self, Team};
use crate::store::versions::{self, NewUpload, Version};
use crate::unpack::unpack;
use crate::{files, names, secret, time};

const MAX_FILE_NAME_CHARS: usize = 100;

pub struct Upload<'a> {
    pub team: i64,
    /// A file in a scratch folder, which is moved away.
    pub file: &'a Path,
    /// What the sender called it.
    pub file_name: &'a str,
    /// When its last byte came.
    pub received: i64,
    /// The staff are held to no deadline and no daily limit.
    pub is_by_staff: bool,
}

/// A refusal unless a team may change its bot at this time.
pub fn ensure_open(settings: &Settings, team: &Team, time: i64) -> Result<(), Refusal> {
    if team.is_withdrawn {
        return Err(Refusal::forbidden("the staff have withdrawn this team"));
    }
    match settings.deadline_with(team.extension) {
        Some(deadline) if time > deadline => Err(Refusal::forbidden(format!(
            "the deadline passed at {}",
            settings.show_time(deadline)
        ))),
        _ => Ok(()),
    }
}

fn ensure_allowed(db: &Connection, settings: &Settings, upload: &Upload) -> Result<()> {
    let team = teams::get(db, upload.team)?;
    if upload.is_by_staff {
        return Ok(());
    }
    ensure_open(settings, &team, upload.received)?;
    let (times, limit) = (
        versions::times_today(db, team.id)?,
        settings.uploads.per_day,
    );
    let Some(excess) = times.len().checked_sub(limit) else {
        return Ok(());
    };
    let mut message = format!("a team may upload {limit} times in 24 hours");
    if let Some(oldest) = times.get(excess) {
        message += &format!("; try again at {}", settings.show_time(oldest + time::DAY));
    }
    Err(Refusal::too_many(message).into())
}

pub fn too_large(limit: u64) -> Refusal {
    Refusal::too_large(format!(
        "the file is too large: the limit is {}",
        show_size(limit)
    ))
}

/// The last part of a path as any system writes it, cut from the front so that its extension stays.
fn tidy_file_name(path: &str) -> String {
    let name = names::tidy(path.rsplit(['/', '\\']).next().unwrap_or_default());
    let excess = name.chars().count().saturating_sub(MAX_FILE_NAME_CHARS);
    match name.chars().skip(excess).collect::<String>() {
        name if name.is_empty() => "upload".to_owned(),
        name => name,
    }
}

/// Stores an upload to wait for its check. One that cannot hold a bot is refused at once.
pub fn receive(league: &League, upload: &Upload) -> Result<Version> {
    ensure_sandbox().map_err(|error| Refusal::unavailable(format!("{error:#}")))?;
    league.reload_settings();
    let (settings, mut db) = (league.settings(), league.db()?);
    ensure_allowed(&db, &settings, upload)?;
    if fs::metadata(upload.file)?.len() > settings.uploads.size {
        return Err(too_large(settings.uploads.size).into());
    }
    let file_name = tidy_file_name(upload.file_name);
    let needs_build = {
        let scratch = league.scratch()?;
        let folder = scratch.path("bot");
        unpack(upload.file, &file_name, &folder, &settings.uploads)?.is_dir()
    };

    let hash = secret::hash_file(upload.file)?;
    let folder = league.path(UPLOADS);
    files::sync(upload.file)?;
    fs::rename(upload.file, folder.join(&hash))?;
    files::sync(&folder)?;

    let db = db.transaction()?;
    // Another upload may have come in the meantime.
    ensure_allowed(&db, &settings, upload)?;
    let new = NewUpload {
        team: upload.team,
        file_name: &file_name,
        hash: &hash,
        received: upload.received,
        is_by_staff: upload.is_by_staff,
        needs_build,
    };
    let version = versions::add_upload(&db, &new)?;
    db.commit()?;
    league.wake();
    Ok(version)
}
