//! The finals. Each is any number of runs, which are in [`rounds`](super::rounds).

use anyhow::Result;
use rusqlite::{Connection, Params};

use super::{all, change, json};

/// What a final is to play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms {
    /// The game and its limits, as [`exact_rules`](crate::settings::Settings::exact_rules) gives them.
    pub rules: String,
    /// The flags of `arena run` that set a cup's format. Empty for a round robin.
    pub format: String,
    /// The most games of a pairing or match.
    pub games: u64,
    /// The versions that play, best first.
    pub versions: Vec<i64>,
}

impl Terms {
    /// Whether they differ in the order of seeding at most.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let [mut one, mut other] = [self.clone(), other.clone()];
        one.versions.sort_unstable();
        other.versions.sort_unstable();
        one == other
    }
}

/// A final that was not discarded.
#[derive(Clone, Debug)]
pub struct Final {
    /// The row's id.
    pub id: i64,
    /// What each of its runs' folders starts with.
    pub folder: String,
    /// What it plays.
    pub terms: Terms,
    /// A version for each time that it failed to load.
    pub failures: Vec<i64>,
    /// Whether it gives the marks.
    pub is_finished: bool,
    /// Whether it has had all its runs from the start, and so has no budget.
    pub is_fixed: bool,
    /// Whether the staff have asked it to stop.
    pub is_cancelled: bool,
    /// Its games so far.
    pub played: u64,
    /// The time that it has taken.
    pub seconds: f64,
    /// The time that it is expected to take in all.
    pub expected_seconds: f64,
}

fn last(db: &Connection, condition: &str, params: impl Params) -> Result<Option<Final>> {
    let sql = format!("SELECT * FROM finals WHERE {condition} ORDER BY id DESC LIMIT 1");
    let mut found = all(db, &sql, params, |row| {
        Ok(Final {
            id: row.get("id")?,
            folder: row.get("folder")?,
            terms: Terms {
                rules: row.get("rules")?,
                format: row.get("format")?,
                games: row.get::<_, i64>("games")? as u64,
                versions: json(row, "versions")?,
            },
            failures: json(row, "failures")?,
            is_finished: row.get_ref("state")?.as_str()? == "finished",
            is_fixed: row.get("fixed")?,
            is_cancelled: row.get("cancelled")?,
            played: row.get::<_, i64>("played")? as u64,
            seconds: row.get("seconds")?,
            expected_seconds: row.get("expected_seconds")?,
        })
    })?;
    Ok(found.pop())
}

/// The latest final, finished or not.
pub fn latest(db: &Connection) -> Result<Option<Final>> {
    last(db, "state != 'discarded'", [])
}

/// The latest final that was finished, which gives the marks.
pub fn finished(db: &Connection) -> Result<Option<Final>> {
    last(db, "state = 'finished'", [])
}

pub(crate) fn get(db: &Connection, id: i64) -> Result<Final> {
    last(db, "id = ?", [id])?.ok_or_else(|| anyhow::anyhow!("final {id} is lost"))
}

pub(crate) fn is_folder_taken(db: &Connection, folder: &str) -> Result<bool> {
    Ok(last(db, "folder = ?", [folder])?.is_some())
}

/// Adds a final. Any that is unfinished is discarded, as nothing could go on with it.
pub(crate) fn add(db: &Connection, folder: &str, terms: &Terms) -> Result<Final> {
    let sql = "UPDATE finals SET state = 'discarded' WHERE state = 'unfinished'";
    change(db, sql, [])?;
    let sql = "INSERT INTO finals (folder, rules, format, games, versions) VALUES (?, ?, ?, ?, ?)";
    let (games, versions) = (terms.games as i64, serde_json::to_string(&terms.versions)?);
    change(
        db,
        sql,
        (folder, &terms.rules, &terms.format, games, versions),
    )?;
    get(db, db.last_insert_rowid())
}

pub(crate) fn set_finished(db: &Connection, id: i64) -> Result<()> {
    change(
        db,
        "UPDATE finals SET state = 'finished' WHERE id = ?",
        [id],
    )
}

pub(crate) fn set_discarded(db: &Connection, id: i64) -> Result<()> {
    change(
        db,
        "UPDATE finals SET state = 'discarded' WHERE id = ?",
        [id],
    )
}

pub(crate) fn set_cancelled(db: &Connection, is_cancelled: bool) -> Result<()> {
    let sql = "UPDATE finals SET cancelled = ? WHERE state = 'unfinished'";
    change(db, sql, [is_cancelled])
}

pub(crate) fn add_failure(db: &Connection, id: i64, version: i64) -> Result<()> {
    let sql = "UPDATE finals SET failures = json_insert(failures, '$[#]', ?) WHERE id = ?";
    change(db, sql, (version, id))
}

pub(crate) fn set_progress(
    db: &Connection,
    id: i64,
    played: u64,
    seconds: f64,
    expected: f64,
) -> Result<()> {
    let sql = "UPDATE finals SET played = ?, seconds = ?, expected_seconds = ? WHERE id = ?";
    change(db, sql, (played as i64, seconds, expected, id))
}
