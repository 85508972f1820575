//! The accounts of the staff. The token that `league init` prints is the account `staff`.

use anyhow::{Result, ensure};
use rusqlite::Connection;

use super::{all, change};
use crate::refusal::Refusal;
use crate::{names, secret};

/// The account that every league has.
pub const SHARED: &str = "staff";
/// Who the log says made a change by a command, or by editing a file.
pub const TERMINAL: &str = "terminal";

/// The account whose token has this hash.
pub fn with_token_hash(db: &Connection, hash: &str) -> Result<Option<String>> {
    let sql = "SELECT name FROM staff WHERE token = ?1 UNION SELECT ?2 FROM league WHERE staff_token = ?1";
    Ok(all(db, sql, (hash, SHARED), |row| row.get(0))?.pop())
}

/// The accounts that were added, by name.
pub fn list(db: &Connection) -> Result<Vec<String>> {
    all(db, "SELECT name FROM staff ORDER BY name", [], |r| r.get(0))
}

/// Gives an account a new token, and adds the account if it is new. An old token stops working.
pub fn issue_token(db: &Connection, name: &str) -> Result<String> {
    let (name, token) = (names::tidy(name), secret::new());
    ensure!(
        (1..=100).contains(&name.chars().count()) && !name.eq_ignore_ascii_case(TERMINAL),
        Refusal::invalid("an account's name has 1 to 100 characters, and is not `terminal`")
    );
    let hash = secret::hash(&token);
    if name.eq_ignore_ascii_case(SHARED) {
        change(db, "UPDATE league SET staff_token = ?", [hash])?;
    } else {
        change(db, "REPLACE INTO staff VALUES (?, ?)", (name, hash))?;
    }
    Ok(token)
}

/// Removes an account that was added.
pub fn remove(db: &Connection, name: &str) -> Result<()> {
    let name = names::tidy(name);
    ensure!(
        db.execute("DELETE FROM staff WHERE name = ?", [&name])? == 1,
        Refusal::not_found(format!("no account `{name}` was added"))
    );
    Ok(())
}
