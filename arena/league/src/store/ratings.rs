//! Past ratings, for the plot over time.

use anyhow::Result;
use rusqlite::Connection;

use super::{all, change, one};

/// When ratings were last kept.
pub(crate) fn latest_time(db: &Connection) -> Result<Option<i64>> {
    one(db, "SELECT max(time) FROM ratings", [])
}

pub(crate) fn add(db: &Connection, time: i64, team: i64, elo: f64) -> Result<()> {
    let sql = "REPLACE INTO ratings VALUES (?, ?, ?)";
    change(db, sql, (time, team, elo))
}

/// Time, team and Elo, oldest first, at no more than `count` times that are evenly spread.
pub fn sample(db: &Connection, count: i64) -> Result<Vec<(i64, i64, f64)>> {
    let first: Option<i64> = one(db, "SELECT min(time) FROM ratings", [])?;
    let (Some(first), Some(last)) = (first, latest_time(db)?) else {
        return Ok(Vec::new());
    };
    let mut times: Vec<i64> = Vec::new();
    for step in 0..count {
        let wanted = first + (last - first) * step / (count - 1);
        let sql = "SELECT min(time) FROM ratings WHERE time >= ?";
        times.push(one(db, sql, [wanted])?);
    }
    times.dedup();
    let mut points = Vec::new();
    for time in times {
        let sql = "SELECT time, team, elo FROM ratings WHERE time = ?";
        points.append(&mut all(db, sql, [time], |row| row.try_into())?);
    }
    Ok(points)
}
