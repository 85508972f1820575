//! `league.db`: teams, uploads, and an index of the games. `migrations/` describes the tables.
//!
//! Threads and processes each take a connection of their own, so a command can change a league
//! while it is served.

pub mod finals;
pub mod hand_ins;
pub mod log;
pub mod matches;
mod migrations;
pub mod ratings;
pub mod rounds;
pub mod sessions;
pub mod staff;
pub mod students;
pub mod teams;
pub mod unmatched;
pub mod versions;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use r2d2::{Pool, PooledConnection};
use r2d2_sqlite::SqliteConnectionManager;
pub use rusqlite::Connection;
use rusqlite::{OpenFlags, Params, Row, TransactionBehavior};

use crate::{secret, time};

/// Far more than the threads of a server, each of which may hold a few at once.
const MAX_CONNECTIONS: u32 = 512;

/// A connection, which goes back to its store when it is dropped.
pub type Db = PooledConnection<SqliteConnectionManager>;

/// The database, and its connections that are not in use.
pub(crate) struct Store(Pool<SqliteConnectionManager>);

fn configure(db: &mut Connection) -> rusqlite::Result<()> {
    db.busy_timeout(Duration::from_secs(60))?;
    db.set_transaction_behavior(TransactionBehavior::Immediate);
    db.set_prepared_statement_cache_capacity(64);
    // `full` puts each commit on the disk before it returns, which a receipt relies on.
    db.execute_batch("PRAGMA synchronous = full; PRAGMA foreign_keys = on")
}

impl Store {
    pub(crate) fn create(path: &Path, staff_token: &str) -> Result<()> {
        let mut db = Connection::open(path)?;
        db.pragma_update(None, "journal_mode", "wal")?;
        migrations::bring_up_to_date(&mut db)?;
        let sql = "INSERT INTO league (id, created, staff_token) VALUES (?, ?, ?)";
        let row = (&secret::new()[..8], time::now(), secret::hash(staff_token));
        change(&db, sql, row)
    }

    /// Opens a database, and upgrades it if its format is an earlier one.
    pub(crate) fn open(path: PathBuf) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        // The pool would go on trying, where this names the cause at once.
        let first = Connection::open_with_flags(&path, flags);
        let first = first.and_then(|mut db| configure(&mut db).map(|()| db));
        let mut first = first.with_context(|| format!("cannot open {}", path.display()))?;
        ensure!(
            migrations::format(&first)? > 0,
            "league.db is damaged; restore a backup"
        );
        migrations::bring_up_to_date(&mut first)?;
        let manager = SqliteConnectionManager::file(path).with_flags(flags);
        let pool = Pool::builder().max_size(MAX_CONNECTIONS).min_idle(Some(1));
        let pool = pool.max_lifetime(None).test_on_check_out(false);
        Ok(Self(pool.build(manager.with_init(configure))?))
    }

    pub(crate) fn connect(&self) -> Result<Db> {
        self.0.get().context("cannot open league.db")
    }

    /// Takes the teams, the students and the staff, with their tokens, from another league.
    pub(crate) fn take_class_of(&self, other: &Path) -> Result<()> {
        let db = self.connect()?;
        let name = other.to_str().context("its path is not UTF-8")?;
        db.execute("ATTACH ? AS other", [name])?;
        Ok(db.execute_batch(
            "BEGIN;
            INSERT INTO teams (id, name, key, pseudonym, token, withdrawn)
                SELECT id, name, key, pseudonym, token, withdrawn FROM other.teams
                WHERE token IS NOT NULL AND NOT deleted;
            INSERT INTO students SELECT * FROM other.students;
            INSERT INTO senders SELECT * FROM other.senders;
            INSERT INTO staff SELECT * FROM other.staff;
            UPDATE league SET staff_token = (SELECT staff_token FROM other.league);
            COMMIT;
            DETACH other",
        )?)
    }

    /// Writes the database as it is at this moment to a new file.
    pub(crate) fn copy_to(&self, path: &Path) -> Result<()> {
        let name = path.to_str().context("its path is not UTF-8")?;
        self.connect()?.execute("VACUUM INTO ?", [name])?;
        Ok(Connection::open(path)?.pragma_update(None, "journal_mode", "wal")?)
    }
}

/// The league's own row.
pub struct Status {
    /// Tells it from other leagues on the same host.
    pub id: String,
    /// When it was made.
    pub created: i64,
    /// Whether no new round is to start.
    pub is_paused: bool,
    /// Whether the server is to play the final.
    pub is_final_wanted: bool,
    /// Rises with every change that the standings depend on.
    pub changes: i64,
}

/// Reads the league's own row.
pub fn status(db: &Connection) -> Result<Status> {
    let sql = "SELECT id, created, paused, final_wanted, changes FROM league";
    let read = |row: &Row| {
        Ok(Status {
            id: row.get(0)?,
            created: row.get(1)?,
            is_paused: row.get(2)?,
            is_final_wanted: row.get(3)?,
            changes: row.get(4)?,
        })
    };
    Ok(db.prepare_cached(sql)?.query_row([], read)?)
}

/// Pauses or resumes the live rounds.
pub fn set_paused(db: &Connection, is_paused: bool) -> Result<()> {
    change(db, "UPDATE league SET paused = ?", [is_paused])
}

/// Asks the server to play the final, or no longer to.
pub fn set_final_wanted(db: &Connection, is_wanted: bool) -> Result<()> {
    change(db, "UPDATE league SET final_wanted = ?", [is_wanted])
}

/// The first value of a query's first row.
pub(crate) fn one<T: rusqlite::types::FromSql>(
    db: &Connection,
    sql: &str,
    params: impl Params,
) -> Result<T> {
    Ok(db.prepare_cached(sql)?.query_row(params, |r| r.get(0))?)
}

pub(crate) fn all<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    let mut statement = db.prepare_cached(sql)?;
    let rows = statement.query_map(params, read)?;
    Ok(rows.collect::<Result<_, _>>()?)
}

pub(crate) fn change(db: &Connection, sql: &str, params: impl Params) -> Result<()> {
    db.prepare_cached(sql)?.execute(params)?;
    Ok(())
}

/// A column that holds JSON.
pub(crate) fn json<T: serde::de::DeserializeOwned>(row: &Row, column: &str) -> rusqlite::Result<T> {
    let text: String = row.get(column)?;
    serde_json::from_str(&text).map_err(|e| rusqlite::types::FromSqlError::Other(e.into()).into())
}

#[cfg(test)]
mod tests {
    /// Before it, two connections that write and checkpoint at once could corrupt a database.
    #[test]
    fn sqlite_is_at_least_3_51_3() {
        assert!(rusqlite::version_number() >= 3_051_003);
    }
}
