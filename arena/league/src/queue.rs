//! The order in which waiting uploads are checked.

use std::collections::HashSet;
use std::thread;

use anyhow::{Context, Result};

use crate::checker::check_upload;
use crate::league::{League, ensure_sandbox};
use crate::store::versions;

/// Whether a worker's step found anything to do.
pub enum Step {
    Worked,
    Idle,
}

/// Checks the upload that has waited longest, of those that need a build or not, or of all. A
/// team's uploads go in order.
pub fn check_next(league: &League, needs_build: Option<bool>) -> Result<Step> {
    let waiting = versions::waiting(&*league.db()?)?;
    let (mut teams, mut step) = (HashSet::new(), Ok(Step::Idle));
    for version in waiting.iter().filter(|version| teams.insert(version.team)) {
        if needs_build.is_some_and(|wanted| wanted != version.needs_build) {
            continue;
        }
        // An upload that the machine fails on must not hold up those behind it.
        match check_upload(league, version) {
            Ok(true) => return Ok(Step::Worked),
            Ok(false) => {}
            Err(error) => step = Err(error).context(format!("cannot check upload {}", version.id)),
        }
    }
    step
}

/// Returns once no upload is waiting. It shares the work with a server, if one is running.
pub fn check_waiting_uploads(league: &League) -> Result<()> {
    ensure_sandbox()?;
    let work = || {
        while !league.is_stopping() && !versions::waiting(&*league.db()?)?.is_empty() {
            if let Step::Idle = check_next(league, None)? {
                league.wait_for_work();
            }
        }
        anyhow::Ok(())
    };
    thread::scope(|scope| {
        let helper = scope.spawn(work);
        work().and(helper.join().expect("a check does not panic"))
    })
}
