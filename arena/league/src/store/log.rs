//! Who changed what.

use anyhow::Result;
use rusqlite::Connection;
use serde::Serialize;

use super::{all, change};
use crate::{names, time};

/// One change.
#[derive(Debug, Serialize)]
pub struct Change {
    /// Its number, which rises with time.
    #[serde(skip)]
    pub id: i64,
    /// When it was made.
    #[serde(serialize_with = "time::serialize")]
    pub time: i64,
    /// A member of the staff, or `terminal` for a command.
    pub who: String,
    /// Such as `withdrew Red`.
    pub what: String,
}

/// Records a change.
pub fn add(db: &Connection, who: &str, what: &str) -> Result<()> {
    let sql = "INSERT INTO log (time, who, what) VALUES (?, ?, ?)";
    change(db, sql, (time::now(), who, names::tidy(what)))
}

/// The changes with a lower id than `before`, newest first.
pub fn list(db: &Connection, before: i64, count: i64) -> Result<Vec<Change>> {
    let sql = "SELECT id, time, who, what FROM log WHERE id < ? ORDER BY id DESC LIMIT ?";
    all(db, sql, (before, count), |row| {
        let (id, time, who, what) = row.try_into()?;
        Ok(Change {
            id,
            time,
            who,
            what,
        })
    })
}
