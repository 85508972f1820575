//! The class. A student has a name and any number of keys, and is in exactly one team.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::{Connection, Params};
use serde::{Deserialize, Serialize};

use super::{all, change, json};
use crate::names;
use crate::refusal::Refusal;

/// A kind of fact that a class list gives about a student.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    /// The mail address.
    Email,
    /// A second mail address.
    OtherEmail,
    /// The number that the school gave.
    Number,
    /// The name for signing in.
    Username,
    /// From a column that says only `id`, which may even be the number of the row.
    Id,
    /// The name on GitHub Classroom's roster.
    Identifier,
    /// The user name on GitHub.
    Github,
    /// Canvas's own number.
    Canvas,
    /// The section, which a gradebook wants back. It tells nobody apart.
    Section,
}

/// Who a student is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Person {
    /// The full name. It is empty if no list gave one.
    pub name: String,
    /// What the lists gave besides.
    pub keys: BTreeMap<Key, String>,
}

impl Person {
    /// The first of these keys that is known, or else nothing.
    pub fn key(&self, kinds: &[Key]) -> &str {
        let found = kinds.iter().find_map(|kind| self.keys.get(kind));
        found.map_or("", String::as_str)
    }

    /// The mail address, or nothing.
    pub fn email(&self) -> &str {
        self.key(&[Key::Email])
    }

    /// The student's number, or else the login, or nothing.
    pub fn id(&self) -> &str {
        use Key::{Canvas, Github, Id, Identifier, Number, Username};
        self.key(&[Number, Username, Id, Identifier, Github, Canvas])
    }

    /// The name, or else a key.
    pub fn label(&self) -> &str {
        let mut choices = [&self.name, self.email(), self.id()].into_iter();
        choices.find(|text| !text.is_empty()).unwrap_or_default()
    }

    /// The name with a key, which tells namesakes apart.
    pub fn full_label(&self) -> String {
        let mut keys = [self.email(), self.id()].into_iter();
        match keys.find(|key| !key.is_empty() && *key != self.label()) {
            Some(key) => format!("{} ({key})", self.label()),
            None => self.label().to_owned(),
        }
    }

    /// The keys that tell students apart, as they are compared.
    pub(crate) fn telling_keys(&self) -> impl Iterator<Item = (Key, String)> {
        let keys = self.keys.iter().filter(|(kind, _)| **kind != Key::Section);
        keys.map(|(kind, value)| (*kind, names::student_key(value)))
    }

    /// Adds what a later list says. A key that has only lost its zeros stays as it was.
    pub(crate) fn update(&mut self, later: &Self) {
        for (kind, value) in &later.keys {
            let own = self.keys.entry(*kind).or_default();
            if own.len() <= value.len() || names::student_key(own) != names::student_key(value) {
                own.clone_from(value);
            }
        }
        if !later.name.is_empty() {
            self.name.clone_from(&later.name);
        }
    }

    /// Whether the two differ in a key that both have.
    pub(crate) fn contradicts(&self, other: &Self) -> bool {
        let differs = |(kind, own): (Key, String)| {
            let theirs = other.keys.get(&kind);
            kind != Key::Id && theirs.is_some_and(|theirs| names::student_key(theirs) != own)
        };
        self.telling_keys().any(differs)
    }

    /// Whether a key shows that the two are one.
    pub(crate) fn shares_key_with(&self, other: &Self) -> bool {
        let is_named_alike = || {
            let [one, other] = [self, other].map(|person| names::sorted_words(&person.name));
            one == other || one.is_empty() || other.is_empty()
        };
        self.telling_keys().any(|(kind, value)| {
            let mut same = other.telling_keys().filter(|(_, theirs)| *theirs == value);
            same.any(|(theirs, _)| {
                value.contains('@')
                    || kind == theirs && kind != Key::Id
                    || is_named_alike() && !self.contradicts(other)
            })
        })
    }
}

/// A student of the class.
#[derive(Clone, Debug)]
pub struct Student {
    /// The row's id.
    pub id: i64,
    /// The id of the student's team.
    pub team: i64,
    /// Who it is.
    pub person: Person,
}

fn select(db: &Connection, condition: &str, params: impl Params) -> Result<Vec<Student>> {
    let sql = format!("SELECT * FROM students WHERE {condition} ORDER BY id");
    all(db, &sql, params, |row| {
        let (name, keys) = (row.get("name")?, json(row, "keys")?);
        Ok(Student {
            id: row.get("id")?,
            team: row.get("team")?,
            person: Person { name, keys },
        })
    })
}

/// The whole class, in the order in which it was listed.
pub fn list(db: &Connection) -> Result<Vec<Student>> {
    select(db, "1", [])
}

/// The student with this id.
pub fn get(db: &Connection, id: i64) -> Result<Student> {
    let student = select(db, "id = ?", [id])?.pop();
    Ok(student.ok_or(Refusal::not_found("there is no such student"))?)
}

pub(crate) fn of_team(db: &Connection, team: i64) -> Result<Vec<Student>> {
    select(db, "team = ?", [team])
}

/// Stores a student, as a new one if there is no `id`, and gives the id.
pub(crate) fn put(db: &Connection, id: Option<i64>, team: i64, person: &Person) -> Result<i64> {
    let sql = "INSERT INTO students VALUES (?1, ?2, ?3, ?4)
        ON CONFLICT DO UPDATE SET team = ?2, name = ?3, keys = ?4";
    let keys = serde_json::to_string(&person.keys)?;
    change(db, sql, (id, team, &person.name, keys))?;
    Ok(id.unwrap_or(db.last_insert_rowid()))
}

pub(crate) fn remove(db: &Connection, id: i64) -> Result<()> {
    change(db, "DELETE FROM students WHERE id = ?", [id])
}
