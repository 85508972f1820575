//! Hand-ins of an export that wait for the staff to say whose they are, and what the staff said.

use anyhow::Result;
use rusqlite::{Connection, Params};

use super::{all, change};
use crate::refusal::Refusal;

/// A hand-in whose student is not known.
#[derive(Clone, Debug, Default)]
pub struct Unmatched {
    /// The row's id.
    pub id: i64,
    /// What tells its sender from the export's others.
    pub sender: String,
    /// The sender, as the export names them.
    pub student: String,
    /// The name of its zip in `uploads/`.
    pub hash: String,
    /// When it was handed in, if the export says.
    pub date: Option<i64>,
    /// Why it could not be matched.
    pub reason: String,
    /// Whether the staff said that it is nobody's.
    pub is_dropped: bool,
}

fn select(db: &Connection, condition: &str, params: impl Params) -> Result<Vec<Unmatched>> {
    let sql = format!("SELECT * FROM unmatched WHERE {condition} ORDER BY id");
    all(db, &sql, params, |row| {
        let (id, sender, student, hash, date, reason, is_dropped) = row.try_into()?;
        Ok(Unmatched {
            id,
            sender,
            student,
            hash,
            date,
            reason,
            is_dropped,
        })
    })
}

/// Those that wait, oldest first.
pub fn waiting(db: &Connection) -> Result<Vec<Unmatched>> {
    select(db, "NOT dropped", [])
}

/// The one with this number.
pub fn get(db: &Connection, id: i64) -> Result<Unmatched> {
    let found = select(db, "id = ?", [id])?.pop();
    Ok(found.ok_or(Refusal::not_found(
        "no hand-in with this number is unmatched",
    ))?)
}

/// Keeps a hand-in, in place of any other of the same sender.
pub(crate) fn add(db: &Connection, new: &Unmatched) -> Result<Unmatched> {
    let key = (&new.sender, &new.hash);
    change(
        db,
        "DELETE FROM unmatched WHERE sender = ? AND hash != ?",
        key,
    )?;
    if let Some(known) = select(db, "sender = ?", [&new.sender])?.pop() {
        let sql = "UPDATE unmatched SET date = ?, reason = ? WHERE id = ?";
        change(db, sql, (new.date, &new.reason, known.id))?;
        return get(db, known.id);
    }
    let sql = "INSERT INTO unmatched (sender, hash, student, date, reason) VALUES (?, ?, ?, ?, ?)";
    change(db, sql, (key.0, key.1, &new.student, new.date, &new.reason))?;
    get(db, db.last_insert_rowid())
}

pub(crate) fn set_dropped(db: &Connection, id: i64) -> Result<()> {
    change(db, "UPDATE unmatched SET dropped = 1 WHERE id = ?", [id])
}

pub(crate) fn forget(db: &Connection, sender: &str) -> Result<()> {
    change(db, "DELETE FROM unmatched WHERE sender = ?", [sender])
}

/// Remembers that a sender is a student, wherever that student moves, or else a team.
pub(crate) fn remember(
    db: &Connection,
    sender: &str,
    student: Option<i64>,
    team: i64,
) -> Result<()> {
    let row = (sender, student, student.is_none().then_some(team));
    change(db, "REPLACE INTO senders VALUES (?, ?, ?)", row)
}

/// The team of a sender whom the staff have named.
pub(crate) fn remembered_team(db: &Connection, sender: &str) -> Result<Option<i64>> {
    let sql = "SELECT coalesce(senders.team, students.team)
        FROM senders LEFT JOIN students ON students.id = student WHERE sender = ?";
    Ok(all(db, sql, [sender], |row| row.get(0))?.pop())
}
