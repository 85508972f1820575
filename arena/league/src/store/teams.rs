//! Teams and staff bots.

use anyhow::Result;
use rusqlite::{Connection, Params};
use serde::{Deserialize, Serialize};

use super::{all, change, json, one};
use crate::refusal::Refusal;
use crate::{names, secret};

/// A student, as the class list has them. A field that the list lacks is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// The full name.
    pub name: String,
    /// The mail address.
    pub email: String,
    /// The student's number or login.
    pub id: String,
}

#[derive(Clone, Debug)]
pub struct Team {
    pub id: i64,
    pub name: String,
    pub pseudonym: String,
    pub members: Vec<Member>,
    pub is_staff_bot: bool,
    /// Its own deadline.
    pub extension: Option<i64>,
    pub is_withdrawn: bool,
    /// The id of the version that it chose to play.
    pub chosen: Option<i64>,
}

impl Team {
    /// One field of every member, as one text.
    pub fn joined(&self, field: fn(&Member) -> &str) -> String {
        let values: Vec<&str> = self.members.iter().map(field).collect();
        if values.iter().all(|value| value.is_empty()) {
            return String::new();
        }
        values.join("; ")
    }

    pub fn member_names(&self) -> String {
        self.joined(|member| &member.name)
    }
}

fn select(db: &Connection, condition: &str, params: impl Params) -> Result<Vec<Team>> {
    let sql = format!("SELECT *, token IS NULL AS is_staff_bot FROM teams WHERE {condition}");
    all(db, &sql, params, |row| {
        Ok(Team {
            id: row.get("id")?,
            name: row.get("name")?,
            pseudonym: row.get("pseudonym")?,
            members: json(row, "members")?,
            is_staff_bot: row.get("is_staff_bot")?,
            extension: row.get("extension")?,
            is_withdrawn: row.get("withdrawn")?,
            chosen: row.get("chosen")?,
        })
    })
}

/// The students' teams, by name.
pub fn list(db: &Connection) -> Result<Vec<Team>> {
    select(db, "token IS NOT NULL ORDER BY key", [])
}

/// Teams and staff bots by pseudonym, an order that gives away no name.
pub fn with_staff_bots(db: &Connection) -> Result<Vec<Team>> {
    select(db, "1 ORDER BY pseudonym", [])
}

pub fn get(db: &Connection, id: i64) -> Result<Team> {
    let team = select(db, "id = ?", [id])?.pop();
    Ok(team.ok_or(Refusal::not_found("there is no such team"))?)
}

pub fn named(db: &Connection, name: &str) -> Result<Option<Team>> {
    Ok(select(db, "key = ?", [names::key(name)])?.pop())
}

pub fn with_pseudonym(db: &Connection, pseudonym: &str) -> Result<Option<Team>> {
    Ok(select(db, "pseudonym = ?", [pseudonym])?.pop())
}

pub fn with_token_hash(db: &Connection, hash: &str) -> Result<Option<Team>> {
    Ok(select(db, "token = ?", [hash])?.pop())
}

pub fn count(db: &Connection) -> Result<i64> {
    one(db, "SELECT count(token) FROM teams", [])
}

/// Adds a team, and gives it with its token.
pub fn add(db: &Connection, name: &str) -> Result<(Team, String)> {
    let token = secret::new();
    let mut pseudonym = names::pseudonym();
    while with_pseudonym(db, &pseudonym)?.is_some() {
        pseudonym = names::pseudonym();
    }
    let sql = "INSERT INTO teams (name, key, pseudonym, token) VALUES (?, ?, ?, ?)";
    let row = (name, names::key(name), pseudonym, secret::hash(&token));
    change(db, sql, row)?;
    Ok((get(db, db.last_insert_rowid())?, token))
}

/// The staff bot of this name, which is added if it is new.
pub fn staff_bot(db: &Connection, name: &str) -> Result<Team> {
    // No team's key has a capital letter.
    let key = format!("Staff {name}");
    if let Some(team) = select(db, "key = ?", [&key])?.pop() {
        return Ok(team);
    }
    let sql = "INSERT INTO teams (name, key, pseudonym) VALUES (?1, ?2, ?1)";
    change(db, sql, (name, key))?;
    get(db, db.last_insert_rowid())
}

/// Gives a team, or else the staff, a new token. The old one and its sessions stop working.
pub fn replace_token(db: &Connection, team: Option<i64>) -> Result<String> {
    let token = secret::new();
    let hash = secret::hash(&token);
    match team {
        Some(id) => change(db, "UPDATE teams SET token = ? WHERE id = ?", (hash, id))?,
        None => change(db, "UPDATE league SET staff_token = ?", [hash])?,
    }
    Ok(token)
}

pub fn is_staff_token_hash(db: &Connection, hash: &str) -> Result<bool> {
    one(db, "SELECT staff_token = ? FROM league", [hash])
}

/// The name of the member of the staff whose token has this hash.
pub fn staff_name(db: &Connection, hash: &str) -> Result<Option<String>> {
    Ok(is_staff_token_hash(db, hash)?.then(|| "staff".to_owned()))
}

pub fn set_members(db: &Connection, id: i64, members: &[Member]) -> Result<()> {
    let json = serde_json::to_string(members)?;
    change(db, "UPDATE teams SET members = ? WHERE id = ?", (json, id))
}

pub fn set_extension(db: &Connection, id: i64, time: Option<i64>) -> Result<()> {
    let sql = "UPDATE teams SET extension = ? WHERE id = ?";
    change(db, sql, (time, id))
}

pub fn set_withdrawn(db: &Connection, id: i64, is_withdrawn: bool) -> Result<()> {
    let sql = "UPDATE teams SET withdrawn = ?1 WHERE id = ?2 AND withdrawn != ?1";
    change(db, sql, (is_withdrawn, id))
}

pub fn set_chosen(db: &Connection, id: i64, version: Option<i64>) -> Result<()> {
    let sql = "UPDATE teams SET chosen = ?1 WHERE id = ?2 AND chosen IS NOT ?1";
    change(db, sql, (version, id))
}
