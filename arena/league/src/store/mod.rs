//! `league.db`: teams, uploads, and an index of the games. `schema.sql` describes the tables.
//!
//! Threads and processes each take a connection of their own, so a command can change a league
//! while it is served.

pub mod matches;
pub mod ratings;
pub mod rounds;
pub mod sessions;
pub mod teams;
pub mod versions;

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OpenFlags, Params, Row, TransactionBehavior};

use crate::{secret, time};

const SCHEMA_VERSION: i64 = 1;

/// The database, and its connections that are not in use.
pub struct Store {
    path: PathBuf,
    idle: Mutex<Vec<Connection>>,
}

impl Store {
    pub fn create(path: &Path, staff_token: &str) -> Result<()> {
        let mut db = Connection::open(path)?;
        db.pragma_update(None, "journal_mode", "wal")?;
        let transaction = db.transaction()?;
        transaction.execute_batch(include_str!("schema.sql"))?;
        transaction.execute(
            "INSERT INTO league (id, created, staff_token) VALUES (?, ?, ?)",
            (&secret::new()[..8], time::now(), secret::hash(staff_token)),
        )?;
        transaction.pragma_update(None, "user_version", SCHEMA_VERSION)?;
        Ok(transaction.commit()?)
    }

    pub fn open(path: PathBuf) -> Result<Self> {
        let store = Self {
            path,
            idle: Mutex::default(),
        };
        let version: i64 = one(&*store.connect()?, "PRAGMA user_version", [])?;
        ensure!(version > 0, "league.db is damaged; restore a backup");
        ensure!(
            version <= SCHEMA_VERSION,
            "league.db has format {version}, which is newer than this arena's, {SCHEMA_VERSION}; upgrade the arena"
        );
        Ok(store)
    }

    pub fn connect(&self) -> Result<Db<'_>> {
        let idle = self.idle.lock().unwrap().pop();
        let connection = match idle {
            Some(connection) => connection,
            None => self
                .new_connection()
                .with_context(|| format!("cannot open {}", self.path.display()))?,
        };
        Ok(Db {
            store: self,
            connection: Some(connection),
        })
    }

    /// Writes the database as it is at this moment to a new file.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        let name = path.to_str().context("its path is not UTF-8")?;
        self.connect()?.execute("VACUUM INTO ?", [name])?;
        Ok(Connection::open(path)?.pragma_update(None, "journal_mode", "wal")?)
    }

    fn new_connection(&self) -> Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut db = Connection::open_with_flags(&self.path, flags)?;
        db.busy_timeout(Duration::from_secs(60))?;
        db.set_transaction_behavior(TransactionBehavior::Immediate);
        db.set_prepared_statement_cache_capacity(64);
        // `full` puts each commit on the disk before it returns, which a receipt relies on.
        db.execute_batch("PRAGMA synchronous = full; PRAGMA foreign_keys = on")?;
        Ok(db)
    }
}

/// A connection, which goes back to its store when it is dropped.
pub struct Db<'a> {
    store: &'a Store,
    connection: Option<Connection>,
}

impl Deref for Db<'_> {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        self.connection.as_ref().expect("only drop takes it")
    }
}

impl DerefMut for Db<'_> {
    fn deref_mut(&mut self) -> &mut Connection {
        self.connection.as_mut().expect("only drop takes it")
    }
}

impl Drop for Db<'_> {
    fn drop(&mut self) {
        let mut idle = self.store.idle.lock().unwrap();
        idle.extend(self.connection.take());
    }
}

/// The league's own row.
pub struct Status {
    pub id: String,
    pub created: i64,
    pub is_paused: bool,
    pub is_final_wanted: bool,
    pub changes: i64,
}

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

pub fn set_paused(db: &Connection, is_paused: bool) -> Result<()> {
    change(db, "UPDATE league SET paused = ?", [is_paused])
}

pub fn set_final_wanted(db: &Connection, is_wanted: bool) -> Result<()> {
    change(db, "UPDATE league SET final_wanted = ?", [is_wanted])
}

/// The first value of a query's first row.
fn one<T: rusqlite::types::FromSql>(db: &Connection, sql: &str, params: impl Params) -> Result<T> {
    Ok(db.prepare_cached(sql)?.query_row(params, |r| r.get(0))?)
}

fn all<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    let mut statement = db.prepare_cached(sql)?;
    let rows = statement.query_map(params, read)?;
    Ok(rows.collect::<Result<_, _>>()?)
}

fn change(db: &Connection, sql: &str, params: impl Params) -> Result<()> {
    db.prepare_cached(sql)?.execute(params)?;
    Ok(())
}

/// A column that holds JSON.
fn json<T: serde::de::DeserializeOwned>(row: &Row, column: &str) -> rusqlite::Result<T> {
    let text: String = row.get(column)?;
    serde_json::from_str(&text).map_err(|e| rusqlite::types::FromSqlError::Other(e.into()).into())
}
