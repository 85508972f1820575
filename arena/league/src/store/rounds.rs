//! The runs of a league: its rounds, and its finals.

use anyhow::Result;
use rusqlite::{Connection, Params};

use super::{all, change, json};
use crate::refusal::Refusal;
use crate::time;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Its games count toward the live standings.
    Round,
    /// A final round robin, which gives both the ranking and the marks.
    Final,
    /// A Swiss or knockout final. A run for the marks comes straight after it.
    Cup,
    Marks,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Round => "round",
            Self::Final => "final",
            Self::Cup => "cup",
            Self::Marks => "marks",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Round {
    pub id: i64,
    pub kind: Kind,
    /// Within the league's folder.
    pub folder: String,
    /// Those of `arena run`, but for the folder and the threads.
    pub arguments: Vec<String>,
    pub started: i64,
    /// `None` until they are counted.
    pub games: Option<i64>,
}

fn select(db: &Connection, condition: &str, params: impl Params) -> Result<Vec<Round>> {
    let sql = format!("SELECT * FROM rounds WHERE {condition}");
    all(db, &sql, params, |row| {
        Ok(Round {
            id: row.get("id")?,
            kind: match row.get_ref("kind")?.as_str()? {
                "final" => Kind::Final,
                "cup" => Kind::Cup,
                "marks" => Kind::Marks,
                _ => Kind::Round,
            },
            folder: row.get("folder")?,
            arguments: json(row, "arguments")?,
            started: row.get("started")?,
            games: row.get("games")?,
        })
    })
}

pub fn get(db: &Connection, id: i64) -> Result<Round> {
    let round = select(db, "id = ?", [id])?.pop();
    Ok(round.ok_or(Refusal::not_found("there is no such round"))?)
}

/// Oldest first.
pub fn uncounted(db: &Connection) -> Result<Vec<Round>> {
    select(db, "games IS NULL ORDER BY id", [])
}

/// The counted rounds with a lower id than `before`, newest first.
pub fn counted(db: &Connection, before: i64, count: i64) -> Result<Vec<Round>> {
    let condition = "games IS NOT NULL AND id < ? ORDER BY id DESC LIMIT ?";
    select(db, condition, (before, count))
}

/// Oldest first.
pub fn counted_ids(db: &Connection) -> Result<Vec<i64>> {
    let sql = "SELECT id FROM rounds WHERE games IS NOT NULL ORDER BY id";
    all(db, sql, [], |row| row.get(0))
}

/// The newest counted rounds that a version was entered in.
pub fn of_version(db: &Connection, version: i64, count: i64) -> Result<Vec<Round>> {
    let condition = "games IS NOT NULL AND id IN (SELECT round FROM entrants WHERE version = ?)
        ORDER BY id DESC LIMIT ?";
    select(db, condition, (version, count))
}

/// The runs of the latest final with a lower id than `before`. The first ranks, and the last gives
/// the marks.
fn final_before(db: &Connection, before: i64) -> Result<Vec<Round>> {
    let condition = "kind IN ('final', 'cup') AND id < ? ORDER BY id DESC LIMIT 1";
    let mut runs = select(db, condition, [before])?;
    if let Some(first) = runs.first() {
        runs.extend(select(db, "kind = 'marks' AND id = ?", [first.id + 1])?);
    }
    Ok(runs)
}

/// The runs of the latest final, finished or not.
pub fn latest_final(db: &Connection) -> Result<Vec<Round>> {
    final_before(db, i64::MAX)
}

/// The runs of the latest final that was finished, if any.
pub fn finished_final(db: &Connection) -> Result<Vec<Round>> {
    let mut runs = latest_final(db)?;
    while runs.iter().any(|run| run.games.is_none()) {
        runs = final_before(db, runs[0].id)?;
    }
    Ok(runs)
}

/// Adds a run that is about to be played. A round's folder is named for its id. Only games
/// under equal `rules` are rated together.
pub fn add(
    db: &Connection,
    kind: Kind,
    folder: Option<&str>,
    rules: &str,
    arguments: &[String],
    versions: impl IntoIterator<Item = i64>,
) -> Result<Round> {
    let sql =
        "INSERT INTO rounds (kind, folder, rules, arguments, started) VALUES (?, '', ?, ?, ?)";
    let arguments = serde_json::to_string(arguments)?;
    change(db, sql, (kind.name(), rules, arguments, time::now()))?;
    let id = db.last_insert_rowid();
    let folder = folder.map_or(format!("rounds/{id}"), str::to_owned);
    let sql = "UPDATE rounds SET folder = ? WHERE id = ?";
    change(db, sql, (folder, id))?;
    for version in versions {
        change(db, "INSERT INTO entrants VALUES (?, ?)", (id, version))?;
    }
    get(db, id)
}

/// Marks a round as counted. It is `false` if the round already was.
pub fn set_counted(db: &Connection, id: i64, games: i64) -> Result<bool> {
    let sql = "UPDATE rounds SET games = ? WHERE id = ? AND games IS NULL";
    Ok(db.execute(sql, (games, id))? == 1)
}

/// Forgets a round, unless it was counted.
pub fn remove(db: &Connection, id: i64) -> Result<()> {
    let sql = "DELETE FROM rounds WHERE id = ? AND games IS NULL";
    change(db, sql, [id])
}
