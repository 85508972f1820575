//! The runs of a league: its rounds, and its finals.

use anyhow::Result;
use rusqlite::{Connection, Params};

use super::{all, change, json};
use crate::refusal::Refusal;
use crate::time;

/// What a run is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Its games count toward the live standings.
    Round,
    /// A round robin of a final, which ranks. Its games against staff bots count toward the marks.
    Final,
    /// The Swiss or knockout of a final.
    Cup,
    /// A final's games against a staff bot.
    Marks,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Round => "round",
            Self::Final => "final",
            Self::Cup => "cup",
            Self::Marks => "marks",
        }
    }
}

/// One `arena run`.
#[derive(Clone, Debug)]
pub struct Round {
    /// The row's id.
    pub id: i64,
    /// What it is for.
    pub kind: Kind,
    /// Within the league's folder.
    pub folder: String,
    /// Those of `arena run`, but for the folder and the threads.
    pub arguments: Vec<String>,
    /// When it was planned.
    pub started: i64,
    /// `None` until they are counted.
    pub games: Option<i64>,
    /// Whether it is less than whole passes of a final's round robin.
    pub is_partial: bool,
    /// The time that it has taken, if it is a final's.
    pub seconds: f64,
    /// The time after which it is cut short.
    pub allowed_seconds: Option<f64>,
}

impl Round {
    /// Whether it is a final's cup, or whole passes of its round robin, and is counted.
    pub fn is_whole_ranking(&self) -> bool {
        matches!(self.kind, Kind::Final | Kind::Cup) && !self.is_partial && self.games.is_some()
    }

    /// The word after a flag among its arguments.
    pub(crate) fn value_of(&self, flag: &str) -> Option<&str> {
        let mut words = self.arguments.iter().skip_while(|word| *word != flag);
        words.nth(1).map(String::as_str)
    }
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
            is_partial: row.get("partial")?,
            seconds: row.get("seconds")?,
            allowed_seconds: row.get("allowed_seconds")?,
        })
    })
}

/// The run with this id.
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
pub(crate) fn counted_ids(db: &Connection) -> Result<Vec<i64>> {
    let sql = "SELECT id FROM rounds WHERE games IS NOT NULL ORDER BY id";
    all(db, sql, [], |row| row.get(0))
}

/// The newest counted rounds that a version was entered in.
pub fn of_version(db: &Connection, version: i64, count: i64) -> Result<Vec<Round>> {
    let condition = "games IS NOT NULL AND id IN (SELECT round FROM entrants WHERE version = ?)
        ORDER BY id DESC LIMIT ?";
    select(db, condition, (version, count))
}

/// A final's runs, oldest first.
pub fn of_final(db: &Connection, id: i64) -> Result<Vec<Round>> {
    select(db, "final = ? ORDER BY id", [id])
}

pub(crate) fn join_final(
    db: &Connection,
    id: i64,
    final_id: i64,
    allowed_seconds: Option<f64>,
) -> Result<()> {
    let sql = "UPDATE rounds SET final = ?, allowed_seconds = ? WHERE id = ?";
    change(db, sql, (final_id, allowed_seconds, id))
}

pub(crate) fn set_partial(db: &Connection, id: i64) -> Result<()> {
    change(db, "UPDATE rounds SET partial = 1 WHERE id = ?", [id])
}

pub(crate) fn set_seconds(db: &Connection, id: i64, seconds: f64) -> Result<()> {
    change(
        db,
        "UPDATE rounds SET seconds = ? WHERE id = ?",
        (seconds, id),
    )
}

/// Adds a run that is about to be played. A round's folder is named for its id. Only games
/// under equal `rules` are rated together.
pub(crate) fn add(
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
pub(crate) fn set_counted(db: &Connection, id: i64, games: i64) -> Result<bool> {
    let sql = "UPDATE rounds SET games = ? WHERE id = ? AND games IS NULL";
    Ok(db.execute(sql, (games, id))? == 1)
}

/// Forgets a round, unless it was counted.
pub(crate) fn remove(db: &Connection, id: i64) -> Result<()> {
    let sql = "DELETE FROM rounds WHERE id = ? AND games IS NULL";
    change(db, sql, [id])
}
