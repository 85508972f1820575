//! Taking an upload. Its receipt is given only once the file and its row are on the disk.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rusqlite::Connection;

use crate::league::{League, UPLOADS, ensure_sandbox};
use crate::refusal::Refusal;
use crate::settings::Settings;
use crate::store::hand_ins::{self, Kind};
use crate::store::teams::{self, Team};
use crate::store::versions::{self, NewUpload, State, Version};
use crate::units::show_size;
use crate::unpack::unpack;
use crate::{files, names, secret, time};

const MAX_FILE_NAME_CHARS: usize = 100;

/// A file that has come for a team.
pub struct Upload<'a> {
    /// The team's id.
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

/// The refusal of a file that has more than `limit` bytes.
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

/// A file that can hold a bot.
pub(crate) struct Package {
    file: PathBuf,
    pub file_name: String,
    pub hash: String,
    content: String,
    needs_build: bool,
}

impl Package {
    /// A refusal unless the file can hold a bot, within the league's limits.
    pub fn inspect(league: &League, file: &Path, file_name: &str) -> Result<Self> {
        let limits = &league.settings().uploads;
        ensure!(
            fs::metadata(file)?.len() <= limits.size,
            too_large(limits.size)
        );
        let (file_name, scratch) = (tidy_file_name(file_name), league.scratch()?);
        let folder = scratch.path("bot");
        Ok(Self {
            needs_build: unpack(file, &file_name, &folder, limits)?.is_dir(),
            content: files::content_hash(&folder)?,
            hash: secret::hash_file(file)?,
            file: file.into(),
            file_name,
        })
    }

    /// Moves the file among the league's uploads, and puts it on the disk.
    pub fn keep(&self, league: &League) -> Result<()> {
        let folder = league.path(UPLOADS);
        arena_os::sync(&self.file)?;
        fs::rename(&self.file, folder.join(&self.hash))?;
        Ok(arena_os::sync(&folder)?)
    }

    /// A team's latest version with the same files. [`hash_contents`] must have been called.
    pub fn twin(&self, db: &Connection, team: i64) -> Result<Option<Version>> {
        let mut versions = versions::of_team(db, team)?.into_iter();
        Ok(versions.find(|version| version.content.as_ref() == Some(&self.content)))
    }

    pub fn add_version(
        &self,
        db: &Connection,
        team: i64,
        received: i64,
        is_by_staff: bool,
    ) -> Result<Version> {
        let new = NewUpload {
            team,
            file_name: &self.file_name,
            hash: &self.hash,
            content: &self.content,
            received,
            is_by_staff,
            needs_build: self.needs_build,
        };
        versions::add_upload(db, &new)
    }
}

/// Works out the content of each of a team's uploads that lacks it.
pub(crate) fn hash_contents(league: &League, team: i64) -> Result<()> {
    let db = league.db()?;
    for version in versions::of_team(&db, team)? {
        if version.content.is_none() && !version.file_name.is_empty() {
            let file = league.path(UPLOADS).join(&version.hash);
            // One that is past today's limits is like no upload that could be taken.
            if let Ok(package) = Package::inspect(league, &file, &version.file_name) {
                versions::set_content(&db, version.id, &package.content)?;
            }
        }
    }
    Ok(())
}

/// Stores an upload to wait for its check. One that cannot hold a bot is refused at once.
///
/// Files that the team has handed in before are that version again, with its games, so that
/// uploading cannot draw its marks afresh. If they were rejected, they are checked anew.
pub fn receive(league: &League, upload: &Upload) -> Result<Version> {
    ensure_sandbox().map_err(|error| Refusal::unavailable(format!("{error:#}")))?;
    league.reload_settings();
    let settings = league.settings();
    ensure_allowed(&*league.db()?, &settings, upload)?;
    let package = Package::inspect(league, upload.file, upload.file_name)?;
    hash_contents(league, upload.team)?;
    package.keep(league)?;
    league.change(|db| {
        // Another upload may have come in the meantime.
        ensure_allowed(db, &settings, upload)?;
        let twin = package.twin(db, upload.team)?;
        let version = match twin.filter(|twin| twin.state != State::Rejected) {
            Some(twin) => twin,
            None => package.add_version(db, upload.team, upload.received, upload.is_by_staff)?,
        };
        let withdrawn = format!(
            "these are the files of version {}, which the staff have withdrawn",
            version.number
        );
        ensure!(!version.is_withdrawn, Refusal::conflict(withdrawn));
        let kind = if upload.is_by_staff {
            Kind::Staff
        } else {
            Kind::Team
        };
        hand_ins::add(db, version.id, kind, upload.received)?;
        Ok(version)
    })
}
