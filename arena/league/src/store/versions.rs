//! The versions of each team's bot. Every upload that got a receipt is one.

use anyhow::Result;
use arena_stats::Interval;
use rusqlite::{Connection, Params};

use super::{all, change, one};
use crate::refusal::Refusal;
use crate::time;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Waiting,
    Accepted,
    Rejected,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Accepted => "accepted",
            Self::Rejected => "rejected",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Version {
    pub id: i64,
    pub team: i64,
    /// From 1, within its team.
    pub number: i64,
    /// Empty for a bot that was named, not uploaded.
    pub file_name: String,
    pub hash: String,
    pub received: i64,
    pub is_by_staff: bool,
    pub needs_build: bool,
    pub state: State,
    /// Why it was rejected.
    pub reason: Option<String>,
    /// The argument that names it to `arena run`, once it is accepted.
    pub bot: String,
    pub is_withdrawn: bool,
    pub seconds_a_game: f64,
    pub seconds_led: f64,
    pub games: i64,
    pub wins: f64,
    pub forfeits: i64,
    /// Its latest rating.
    pub elo: Option<Interval>,
}

impl Version {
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

pub fn in_round(db: &Connection, round: i64) -> Result<Vec<Version>> {
    let condition = "id IN (SELECT version FROM entrants WHERE round = ?)";
    select(db, condition, [round])
}

/// The version that a team chose, or else its newest, of those that can play and came in time.
pub fn playing(
    db: &Connection,
    team: i64,
    chosen: Option<i64>,
    deadline: Option<i64>,
) -> Result<Option<Version>> {
    let condition = "team = ?1 AND state = 'accepted' AND NOT withdrawn
        AND (by_staff OR ?3 IS NULL OR received <= ?3) ORDER BY id IS ?2 DESC, number DESC LIMIT 1";
    Ok(select(db, condition, (team, chosen, deadline))?.pop())
}

/// The times of a team's own uploads in the last 24 hours, oldest first.
pub fn times_today(db: &Connection, team: i64) -> Result<Vec<i64>> {
    let sql = "SELECT received FROM versions
        WHERE team = ? AND NOT by_staff AND received > ? ORDER BY received";
    all(db, sql, (team, time::now() - time::DAY), |row| row.get(0))
}

pub struct NewUpload<'a> {
    pub team: i64,
    pub file_name: &'a str,
    pub hash: &'a str,
    pub received: i64,
    pub is_by_staff: bool,
    pub needs_build: bool,
}

fn next_number(db: &Connection, team: i64) -> Result<i64> {
    let sql = "SELECT count(*) + 1 FROM versions WHERE team = ?";
    one(db, sql, [team])
}

pub fn add_upload(db: &Connection, new: &NewUpload) -> Result<Version> {
    let sql = "INSERT INTO versions (team, number, file_name, hash, received, by_staff, needs_build, state)
        VALUES (?, ?, ?, ?, ?, ?, ?, 'waiting')";
    let row = (
        new.team,
        next_number(db, new.team)?,
        new.file_name,
        new.hash,
        new.received,
        new.is_by_staff,
        new.needs_build,
    );
    change(db, sql, row)?;
    get(db, db.last_insert_rowid())
}

/// Adds a bot that the staff named. It is not checked.
pub fn add_named(db: &Connection, team: i64, bot: &str, hash: &str) -> Result<()> {
    let sql = "INSERT INTO versions (team, number, file_name, hash, received, by_staff, needs_build, state, bot)
        VALUES (?, ?, '', ?, ?, 1, 0, 'accepted', ?)";
    let number = next_number(db, team)?;
    change(db, sql, (team, number, hash, time::now(), bot))
}

pub fn accept(db: &Connection, id: i64, bot: &str, seconds_a_game: f64) -> Result<()> {
    let sql = "UPDATE versions SET state = 'accepted', bot = ?, seconds_a_game = ? WHERE id = ?";
    change(db, sql, (bot, seconds_a_game, id))
}

pub fn reject(db: &Connection, id: i64, reason: &str) -> Result<()> {
    let sql = "UPDATE versions SET state = 'rejected', reason = ? WHERE id = ?";
    change(db, sql, (reason, id))
}

pub fn set_check_log(db: &Connection, id: i64, log: &str) -> Result<()> {
    change(db, "REPLACE INTO check_logs VALUES (?, ?)", (id, log))
}

pub fn check_log(db: &Connection, id: i64) -> Result<Option<String>> {
    let sql = "SELECT log FROM check_logs WHERE version = ?";
    Ok(all(db, sql, [id], |row| row.get(0))?.pop())
}

pub fn set_withdrawn(db: &Connection, id: i64, is_withdrawn: bool) -> Result<()> {
    let sql = "UPDATE versions SET withdrawn = ? WHERE id = ?";
    change(db, sql, (is_withdrawn, id))
}

/// Takes in a measurement. A high figure fades slowly, as a bot that sleeps measures as quick.
pub fn measure(db: &Connection, id: i64, seconds_a_game: f64) -> Result<()> {
    let sql = "UPDATE versions SET seconds_a_game = max(?, seconds_a_game / 4) WHERE id = ?";
    change(db, sql, (seconds_a_game, id))
}

pub fn add_seconds_led(db: &Connection, id: i64, seconds: f64) -> Result<()> {
    let sql = "UPDATE versions SET seconds_led = seconds_led + ? WHERE id = ?";
    change(db, sql, (seconds, id))
}

pub fn set_elo(db: &Connection, id: i64, elo: Interval) -> Result<()> {
    let sql = "UPDATE versions SET elo = ?, elo_low = ?, elo_high = ? WHERE id = ?";
    change(db, sql, (elo.value, elo.low, elo.high, id))
}
