//! Teams and staff bots.

use anyhow::Result;
use rusqlite::{Connection, Params};

use super::students::{self, Person, Student};
use super::{all, change, one};
use crate::refusal::Refusal;
use crate::{names, secret};

/// A team of students, or a staff bot.
#[derive(Clone, Debug)]
pub struct Team {
    /// The row's id.
    pub id: i64,
    /// What the team and the staff see.
    pub name: String,
    /// What the public sees. A staff bot's is its name.
    pub pseudonym: String,
    /// Its students, if a class list gave them.
    pub members: Vec<Student>,
    /// Whether it is a staff bot, and so has no token.
    pub is_staff_bot: bool,
    /// Its own deadline.
    pub extension: Option<i64>,
    /// Whether the staff took it out of the games and the marks.
    pub is_withdrawn: bool,
    /// Why an import last could not take its files.
    pub refused: Option<String>,
}

impl Team {
    /// One field of every member, as one text.
    pub fn joined(&self, field: fn(&Person) -> &str) -> String {
        let values: Vec<&str> = self.members.iter().map(|m| field(&m.person)).collect();
        if values.iter().all(|value| value.is_empty()) {
            return String::new();
        }
        values.join("; ")
    }

    /// Its students' names, as one text.
    pub fn member_names(&self) -> String {
        self.joined(|member| &member.name)
    }
}

fn select(db: &Connection, condition: &str, params: impl Params) -> Result<Vec<Team>> {
    let sql = format!("SELECT *, token IS NULL AS is_staff_bot FROM teams WHERE {condition}");
    let mut teams = all(db, &sql, params, |row| {
        Ok(Team {
            id: row.get("id")?,
            name: row.get("name")?,
            pseudonym: row.get("pseudonym")?,
            members: Vec::new(),
            is_staff_bot: row.get("is_staff_bot")?,
            extension: row.get("extension")?,
            is_withdrawn: row.get("withdrawn")?,
            refused: row.get("refused")?,
        })
    })?;
    for team in &mut teams {
        team.members = students::of_team(db, team.id)?;
    }
    Ok(teams)
}

/// The students' teams, by name.
pub fn list(db: &Connection) -> Result<Vec<Team>> {
    select(db, "token IS NOT NULL AND NOT deleted ORDER BY key", [])
}

/// Teams and staff bots by pseudonym, an order that gives away no name.
pub fn with_staff_bots(db: &Connection) -> Result<Vec<Team>> {
    select(db, "NOT deleted ORDER BY pseudonym", [])
}

/// The team or staff bot with this id.
pub fn get(db: &Connection, id: i64) -> Result<Team> {
    let team = select(db, "id = ?", [id])?.pop();
    Ok(team.ok_or(Refusal::not_found("there is no such team"))?)
}

/// The team of this name, in any case or spacing.
pub fn named(db: &Connection, name: &str) -> Result<Option<Team>> {
    Ok(select(db, "key = ?", [names::key(name)])?.pop())
}

/// The team or staff bot that the public knows by this name.
pub fn with_pseudonym(db: &Connection, pseudonym: &str) -> Result<Option<Team>> {
    Ok(select(db, "pseudonym = ?", [pseudonym])?.pop())
}

/// The team whose token has this hash.
pub fn with_token_hash(db: &Connection, hash: &str) -> Result<Option<Team>> {
    Ok(select(db, "token = ?", [hash])?.pop())
}

pub(crate) fn count(db: &Connection) -> Result<i64> {
    one(db, "SELECT count(token) FROM teams WHERE NOT deleted", [])
}

/// Adds a team, and gives it with its token.
pub(crate) fn add(db: &Connection, name: &str) -> Result<(Team, String)> {
    let token = secret::new();
    let (mut pseudonym, mut draws) = (names::pseudonym(), 1);
    while with_pseudonym(db, &pseudonym)?.is_some() {
        (pseudonym, draws) = (names::pseudonym(), draws + 1);
        // Deleted teams keep theirs, so the plain ones can run out.
        if draws > 100 {
            pseudonym += &format!("-{draws}");
        }
    }
    let sql = "INSERT INTO teams (name, key, pseudonym, token) VALUES (?, ?, ?, ?)";
    let row = (name, names::key(name), pseudonym, secret::hash(&token));
    change(db, sql, row)?;
    Ok((get(db, db.last_insert_rowid())?, token))
}

/// The staff bot of this name, which is added if it is new.
pub(crate) fn staff_bot(db: &Connection, name: &str) -> Result<Team> {
    // No team's key has a capital letter.
    let key = format!("Staff {name}");
    if let Some(team) = select(db, "key = ?", [&key])?.pop() {
        return Ok(team);
    }
    let sql = "INSERT INTO teams (name, key, pseudonym) VALUES (?1, ?2, ?1)";
    change(db, sql, (name, key))?;
    get(db, db.last_insert_rowid())
}

/// Gives a team a new token. The old one and its sessions stop working.
pub(crate) fn replace_token(db: &Connection, id: i64) -> Result<String> {
    let token = secret::new();
    let sql = "UPDATE teams SET token = ? WHERE id = ?";
    change(db, sql, (secret::hash(&token), id))?;
    Ok(token)
}

/// The name of the member of the staff whose token has this hash.
pub fn staff_name(db: &Connection, hash: &str) -> Result<Option<String>> {
    super::staff::with_token_hash(db, hash)
}

pub(crate) fn set_name(db: &Connection, id: i64, name: &str) -> Result<()> {
    let sql = "UPDATE teams SET name = ?, key = ? WHERE id = ?";
    change(db, sql, (name, names::key(name), id))
}

/// Takes a team out of every list, with its students, and frees its name. Its games still name it.
pub(crate) fn delete(db: &Connection, id: i64) -> Result<()> {
    replace_token(db, id)?;
    change(db, "DELETE FROM students WHERE team = ?", [id])?;
    change(db, "DELETE FROM senders WHERE team = ?", [id])?;
    let sql = "UPDATE teams SET deleted = 1, withdrawn = 1, key = 'Deleted ' || id WHERE id = ?";
    change(db, sql, [id])
}

/// Moves one team's students, and the senders who stand for it, to another.
pub(crate) fn move_members(db: &Connection, from: i64, to: i64) -> Result<()> {
    change(
        db,
        "UPDATE students SET team = ? WHERE team = ?",
        (to, from),
    )?;
    change(db, "UPDATE senders SET team = ? WHERE team = ?", (to, from))
}

pub(crate) fn set_refused(db: &Connection, id: i64, reason: Option<&str>) -> Result<()> {
    change(
        db,
        "UPDATE teams SET refused = ? WHERE id = ?",
        (reason, id),
    )
}

/// Gives a team a deadline of its own, or takes that away.
pub fn set_extension(db: &Connection, id: i64, time: Option<i64>) -> Result<()> {
    let sql = "UPDATE teams SET extension = ? WHERE id = ?";
    change(db, sql, (time, id))
}

/// Takes a team out of the games and the marks, or puts it back.
pub fn set_withdrawn(db: &Connection, id: i64, is_withdrawn: bool) -> Result<()> {
    let sql = "UPDATE teams SET withdrawn = ?1 WHERE id = ?2 AND withdrawn != ?1";
    change(db, sql, (is_withdrawn, id))
}
