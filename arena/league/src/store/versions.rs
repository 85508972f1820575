//! The versions of each team's bot. The same files are the same version.

use anyhow::Result;
use arena_stats::Interval;
use rusqlite::{Connection, Params};

use super::hand_ins::{self, Kind};
use super::{all, change, one};
use crate::refusal::Refusal;
use crate::time;

/// The house bots that do not search, and so cost next to nothing in any game.
pub(crate) const QUICK_BOTS: [&str; 3] = ["builtin:random", "builtin:simple", "builtin:heuristic"];

/// The verdict on an upload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// It has not been checked yet.
    Waiting,
    /// It passed its check.
    Accepted,
    /// It did not.
    Rejected,
}

impl State {
    /// As JSON and pages show it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Accepted => "accepted",
            Self::Rejected => "rejected",
        }
    }
}

/// An upload, or a build of a staff bot.
#[derive(Clone, Debug)]
pub struct Version {
    /// The row's id, which is the upload's too.
    pub id: i64,
    /// Its team's id.
    pub team: i64,
    /// From 1, within its team.
    pub number: i64,
    /// Empty for a bot that was named, not uploaded.
    pub file_name: String,
    /// The SHA-256 of the file as it first came.
    pub hash: String,
    /// The hash of its unpacked files, once that has been needed.
    pub content: Option<String>,
    /// When that was.
    pub received: i64,
    /// Whether the staff entered it.
    pub is_by_staff: bool,
    /// Whether it is source that must be compiled.
    pub needs_build: bool,
    /// Its verdict.
    pub state: State,
    /// Why it was rejected.
    pub reason: Option<String>,
    /// The argument that names it to `arena run`, once it is accepted.
    pub bot: String,
    /// Whether the staff took it out.
    pub is_withdrawn: bool,
    /// What it was last measured to cost.
    pub seconds_a_game: f64,
    /// The time of the rounds that were planned around it.
    pub seconds_led: f64,
    /// All that it has played.
    pub games: i64,
    /// Its shares of those games' wins.
    pub wins: f64,
    /// The games that it forfeited.
    pub forfeits: i64,
    /// Its latest rating.
    pub elo: Option<Interval>,
}

impl Version {
    /// Whether it was accepted, and is not withdrawn.
    pub fn can_play(&self) -> bool {
        self.state == State::Accepted && !self.is_withdrawn
    }

    /// Its score in all its games, in percent, or nothing before the first.
    pub fn percent(&self) -> String {
        match self.games {
            0 => String::new(),
            games => format!("{:.1}", 100.0 * self.wins / games as f64),
        }
    }
}

fn select(db: &Connection, condition: &str, params: impl Params) -> Result<Vec<Version>> {
    let sql = format!("SELECT * FROM versions WHERE {condition}");
    all(db, &sql, params, |row| {
        let elo = match (row.get("elo")?, row.get("elo_low")?, row.get("elo_high")?) {
            (Some(value), Some(low), Some(high)) => Some(Interval { value, low, high }),
            _ => None,
        };
        Ok(Version {
            id: row.get("id")?,
            team: row.get("team")?,
            number: row.get("number")?,
            file_name: row.get("file_name")?,
            hash: row.get("hash")?,
            content: row.get("content")?,
            received: row.get("received")?,
            is_by_staff: row.get("by_staff")?,
            needs_build: row.get("needs_build")?,
            state: match row.get_ref("state")?.as_str()? {
                "waiting" => State::Waiting,
                "accepted" => State::Accepted,
                _ => State::Rejected,
            },
            reason: row.get("reason")?,
            bot: row.get::<_, Option<_>>("bot")?.unwrap_or_default(),
            is_withdrawn: row.get("withdrawn")?,
            seconds_a_game: row.get("seconds_a_game")?,
            seconds_led: row.get("seconds_led")?,
            games: row.get("games")?,
            wins: row.get("wins")?,
            forfeits: row.get("forfeits")?,
            elo,
        })
    })
}

/// The version with this id.
pub fn get(db: &Connection, id: i64) -> Result<Version> {
    let version = select(db, "id = ?", [id])?.pop();
    Ok(version.ok_or(Refusal::not_found("there is no such upload"))?)
}

/// Newest first.
pub fn of_team(db: &Connection, team: i64) -> Result<Vec<Version>> {
    select(db, "team = ? ORDER BY number DESC", [team])
}

/// Oldest first.
pub fn waiting(db: &Connection) -> Result<Vec<Version>> {
    select(db, "state = 'waiting' ORDER BY id", [])
}

/// The newest uploads of all teams.
pub fn newest(db: &Connection, count: i64) -> Result<Vec<Version>> {
    select(db, "file_name != '' ORDER BY id DESC LIMIT ?", [count])
}

pub(crate) fn in_round(db: &Connection, round: i64) -> Result<Vec<Version>> {
    let condition = "id IN (SELECT version FROM entrants WHERE round = ?)";
    select(db, condition, [round])
}

/// The times of a team's own uploads in the last 24 hours, oldest first.
pub fn times_today(db: &Connection, team: i64) -> Result<Vec<i64>> {
    let sql = "SELECT hand_ins.received FROM versions JOIN hand_ins ON version = versions.id
        WHERE team = ? AND kind = 'team' AND hand_ins.received > ? ORDER BY 1";
    all(db, sql, (team, time::now() - time::DAY), |row| row.get(0))
}

pub(crate) struct NewUpload<'a> {
    pub team: i64,
    pub file_name: &'a str,
    pub hash: &'a str,
    pub content: &'a str,
    pub received: i64,
    pub is_by_staff: bool,
    pub needs_build: bool,
}

fn next_number(db: &Connection, team: i64) -> Result<i64> {
    let sql = "SELECT count(*) + 1 FROM versions WHERE team = ?";
    one(db, sql, [team])
}

pub(crate) fn add_upload(db: &Connection, new: &NewUpload) -> Result<Version> {
    let sql = "INSERT INTO versions (team, number, file_name, hash, content, received, by_staff, needs_build, state)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'waiting')";
    let row = (
        new.team,
        next_number(db, new.team)?,
        new.file_name,
        new.hash,
        new.content,
        new.received,
        new.is_by_staff,
        new.needs_build,
    );
    change(db, sql, row)?;
    get(db, db.last_insert_rowid())
}

/// Adds a bot that the staff named. It is not checked.
pub fn add_named(db: &Connection, team: i64, bot: &str, hash: &str) -> Result<()> {
    let sql = "INSERT INTO versions (team, number, file_name, hash, received, by_staff, needs_build, state, bot,
        seconds_a_game) VALUES (?, ?, '', ?, ?, 1, 0, 'accepted', ?, ?)";
    let number = next_number(db, team)?;
    // A guess, until it has played.
    let seconds = if QUICK_BOTS.contains(&bot) {
        1e-4
    } else {
        0.01
    };
    change(db, sql, (team, number, hash, time::now(), bot, seconds))?;
    hand_ins::add(db, db.last_insert_rowid(), Kind::Staff, time::now())
}

/// Gives a team a copy of another's version, without its games, and gives the copy's id.
pub(crate) fn copy_to(db: &Connection, id: i64, team: i64) -> Result<i64> {
    const KEPT: &str = "file_name, hash, content, received, by_staff, needs_build, state, reason, bot, \
        withdrawn, seconds_a_game";
    let sql = format!(
        "INSERT INTO versions (team, number, {KEPT}) SELECT ?, ?, {KEPT} FROM versions WHERE id = ?"
    );
    change(db, &sql, (team, next_number(db, team)?, id))?;
    let copy = db.last_insert_rowid();
    let sql = "INSERT INTO check_logs SELECT ?, log FROM check_logs WHERE version = ?";
    change(db, sql, (copy, id))?;
    Ok(copy)
}

pub(crate) fn set_content(db: &Connection, id: i64, content: &str) -> Result<()> {
    change(
        db,
        "UPDATE versions SET content = ? WHERE id = ?",
        (content, id),
    )
}

pub(crate) fn accept(db: &Connection, id: i64, bot: &str, seconds_a_game: f64) -> Result<()> {
    let sql = "UPDATE versions SET state = 'accepted', bot = ?, seconds_a_game = ? WHERE id = ?";
    change(db, sql, (bot, seconds_a_game, id))
}

pub(crate) fn reject(db: &Connection, id: i64, reason: &str) -> Result<()> {
    let sql = "UPDATE versions SET state = 'rejected', reason = ? WHERE id = ?";
    change(db, sql, (reason, id))
}

pub(crate) fn set_check_log(db: &Connection, id: i64, log: &str) -> Result<()> {
    change(db, "REPLACE INTO check_logs VALUES (?, ?)", (id, log))
}

/// What a version's build and check printed, once they are over.
pub fn check_log(db: &Connection, id: i64) -> Result<Option<String>> {
    let sql = "SELECT log FROM check_logs WHERE version = ?";
    Ok(all(db, sql, [id], |row| row.get(0))?.pop())
}

/// Takes a version out, or lets it play again.
pub fn set_withdrawn(db: &Connection, id: i64, is_withdrawn: bool) -> Result<()> {
    let sql = "UPDATE versions SET withdrawn = ? WHERE id = ?";
    change(db, sql, (is_withdrawn, id))
}

/// Takes in a measurement. A high figure fades slowly, as a bot that sleeps measures as quick.
pub(crate) fn measure(db: &Connection, id: i64, seconds_a_game: f64) -> Result<()> {
    let sql = "UPDATE versions SET seconds_a_game = max(?, seconds_a_game / 4) WHERE id = ?";
    change(db, sql, (seconds_a_game, id))
}

pub(crate) fn add_seconds_led(db: &Connection, id: i64, seconds: f64) -> Result<()> {
    let sql = "UPDATE versions SET seconds_led = seconds_led + ? WHERE id = ?";
    change(db, sql, (seconds, id))
}

pub(crate) fn set_elo(db: &Connection, id: i64, elo: Interval) -> Result<()> {
    let sql = "UPDATE versions SET elo = ?, elo_low = ?, elo_high = ? WHERE id = ?";
    change(db, sql, (elo.value, elo.low, elo.high, id))
}
