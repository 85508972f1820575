//! The steps from an empty database to today's. Its format is the number of steps that it has had.
//!
//! A step that has been released is never edited.

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, Transaction};
use rusqlite_migration::{HookResult, M, Migrations};

fn steps() -> Vec<M<'static>> {
    vec![
        M::up(include_str!("migrations/01-league.sql")),
        M::up(include_str!("migrations/02-drafts.sql")),
        M::up_with_hook(include_str!("migrations/03-class.sql"), respell_rules),
        M::up(include_str!("migrations/04-finals.sql")),
    ]
}

/// Gives stored rules the one spelling by which rounds are compared.
fn respell_rules(db: &Transaction) -> HookResult {
    let mut stored = db.prepare("SELECT DISTINCT rules FROM rounds")?;
    let stored: Result<Vec<String>, _> = stored.query_map([], |row| row.get(0))?.collect();
    for rules in stored? {
        let sql = "UPDATE rounds SET rules = ? WHERE rules = ?";
        db.execute(sql, (crate::units::one_spelling(&rules), rules))?;
    }
    Ok(())
}

/// The database's format, which is 0 while it is empty.
pub fn format(db: &Connection) -> Result<u32> {
    super::one(db, "PRAGMA user_version", [])
}

/// Takes the steps that a database lacks, all in one transaction.
pub fn bring_up_to_date(db: &mut Connection) -> Result<()> {
    let (steps, stored) = (steps(), format(db)?);
    let latest = steps.len() as u32;
    ensure!(
        stored <= latest,
        "league.db has format {stored}, which is newer than this arena's, {latest}; upgrade the arena"
    );
    if stored == latest {
        return Ok(());
    }
    match Migrations::new(steps).to_latest(db) {
        // Another process opened it at the same moment, and was quicker.
        Err(_) if format(db)? == latest => Ok(()),
        done => done.with_context(|| format!("cannot upgrade league.db to format {latest}")),
    }
}
