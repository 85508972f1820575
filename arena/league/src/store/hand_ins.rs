//! Each time that a version was put forward. Of a team's, the latest that can play does.

use anyhow::Result;
use rusqlite::Connection;

use super::{all, change};
use crate::time;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The team's own upload, which the deadline holds.
    Team,
    /// By the staff, and later than all before it.
    Staff,
    /// From an export that gives this date for it.
    Dated(i64),
    /// From an export, and it cannot be known whether it is the latest.
    Open,
    /// A return to an earlier version, or the answer to an open one.
    Choice,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct HandIn {
    pub version: i64,
    pub kind: Kind,
    pub time: i64,
}

pub(crate) fn add(db: &Connection, version: i64, kind: Kind, received: i64) -> Result<()> {
    let (name, date) = match kind {
        Kind::Team => ("team", None),
        Kind::Staff => ("staff", None),
        Kind::Dated(date) => ("dated", Some(date)),
        Kind::Open => ("open", None),
        Kind::Choice => ("choice", None),
    };
    // Whatever the clock or an export's dates say, what happens now comes after all that is known.
    let sql = "INSERT INTO hand_ins (version, kind, received, time)
        SELECT ?1, ?2, ?3, coalesce(?4, max(?3, coalesce(max(time), 0)))
        FROM hand_ins JOIN versions ON versions.id = version
        WHERE team = (SELECT team FROM versions WHERE id = ?1)";
    change(db, sql, (version, name, received, date))
}

/// Makes a version its team's latest hand-in.
pub fn choose(db: &Connection, version: i64) -> Result<()> {
    add(db, version, Kind::Choice, time::now())
}

/// A team's hand-ins that came in time, of versions that can play or, with `or_waiting`, yet may.
/// The latest is first.
pub(crate) fn standing(
    db: &Connection,
    team: i64,
    deadline: Option<i64>,
    or_waiting: bool,
) -> Result<Vec<HandIn>> {
    let sql = "SELECT version, kind, time FROM versions JOIN hand_ins ON version = versions.id
        WHERE team = ?1 AND NOT withdrawn AND (state = 'accepted' OR ?3 AND state = 'waiting')
        AND EXISTS (SELECT 1 FROM hand_ins AS sent WHERE sent.version = versions.id
            AND iif(hand_ins.kind = 'choice', sent.kind != 'choice', sent.id = hand_ins.id)
            AND (sent.kind != 'team' OR ?2 IS NULL OR sent.received <= ?2))
        ORDER BY time DESC, hand_ins.id DESC";
    all(db, sql, (team, deadline, or_waiting), |row| {
        let (version, time) = (row.get(0)?, row.get(2)?);
        let kind = match row.get_ref(1)?.as_str()? {
            "team" => Kind::Team,
            "dated" => Kind::Dated(time),
            "open" => Kind::Open,
            "choice" => Kind::Choice,
            _ => Kind::Staff,
        };
        Ok(HandIn {
            version,
            kind,
            time,
        })
    })
}

/// Whether a version can play, and was handed in by the deadline or by the staff.
pub fn can_be_chosen(
    db: &Connection,
    team: i64,
    version: i64,
    deadline: Option<i64>,
) -> Result<bool> {
    let standing = standing(db, team, deadline, false)?;
    Ok(standing.iter().any(|hand_in| hand_in.version == version))
}

/// The versions that the latest export held of a team's, each with its date.
pub(crate) fn last_imported(db: &Connection, team: i64) -> Result<Vec<(i64, Option<i64>)>> {
    let sql = "SELECT version, date FROM imported JOIN versions ON id = version WHERE team = ?";
    all(db, sql, [team], |row| row.try_into())
}

pub(crate) fn set_last_imported(
    db: &Connection,
    team: i64,
    held: &[(i64, Option<i64>)],
) -> Result<()> {
    let sql = "DELETE FROM imported WHERE version IN (SELECT id FROM versions WHERE team = ?)";
    change(db, sql, [team])?;
    let insert = |row| change(db, "INSERT INTO imported VALUES (?, ?)", row);
    held.iter().copied().try_for_each(insert)
}

/// Hands a version in again, as another team's, at the same times.
pub(crate) fn copy(db: &Connection, from: i64, to: i64) -> Result<()> {
    let sql = "INSERT INTO hand_ins (version, kind, received, time)
        SELECT ?2, kind, received, time FROM hand_ins WHERE version = ?1 ORDER BY id";
    change(db, sql, (from, to))?;
    let sql = "INSERT INTO imported SELECT ?2, date FROM imported WHERE version = ?1";
    change(db, sql, (from, to))
}
