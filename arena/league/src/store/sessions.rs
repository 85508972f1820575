//! Browsers that have signed in. A session stands for a token, and ends when that is replaced.

use anyhow::Result;
use rusqlite::Connection;

use super::{all, change};
use crate::{secret, time};

/// How long a browser stays signed in.
pub const LIFETIME_SECONDS: i64 = 30 * time::DAY;
/// Past this many for one token, its oldest sessions end.
const MAX_PER_TOKEN: i64 = 200;

/// Starts a session, and gives the secret that its cookie holds.
pub fn start(db: &Connection, token_hash: &str) -> Result<String> {
    let (session, now) = (secret::new(), time::now());
    let prune = "DELETE FROM sessions WHERE expires < ? OR id IN
        (SELECT id FROM sessions WHERE token = ? ORDER BY expires DESC LIMIT -1 OFFSET ?)";
    change(db, prune, (now, token_hash, MAX_PER_TOKEN - 1))?;
    let row = (secret::hash(&session), token_hash, now + LIFETIME_SECONDS);
    change(db, "INSERT INTO sessions VALUES (?, ?, ?)", row)?;
    Ok(session)
}

/// The hash of the token that a session stands for, unless the session has ended.
pub fn token_hash(db: &Connection, session: &str) -> Result<Option<String>> {
    let sql = "SELECT token FROM sessions WHERE id = ? AND expires > ?";
    let params = (secret::hash(session), time::now());
    Ok(all(db, sql, params, |row| row.get(0))?.pop())
}

/// Signs a browser out.
pub fn end(db: &Connection, session: &str) -> Result<()> {
    let sql = "DELETE FROM sessions WHERE id = ?";
    change(db, sql, [secret::hash(session)])
}
