//! For a program that has submitted a run, and waits for it.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::queue::is_live;
use crate::submission::Submission;

/// Whether a job that was submitted for this folder runs, or may yet start.
pub fn is_at_work(out: &Path) -> Result<bool> {
    let Some(submission) = Submission::stored(out)? else {
        return Ok(false);
    };
    for &job in &submission.jobs {
        if is_live(job, submission.cluster.as_deref(), false)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Cancels the jobs that were submitted for this folder. Their shards keep what they have played.
pub fn cancel(out: &Path) -> Result<()> {
    let Some(submission) = Submission::stored(out)? else {
        return Ok(());
    };
    let mut scancel = Command::new("scancel");
    scancel.args(submission.cluster.map(|name| format!("--clusters={name}")));
    scancel.args(submission.jobs.iter().map(u64::to_string));
    let ended = scancel.output().context("cannot run scancel")?;
    ensure!(
        ended.status.success() || !is_at_work(out)?,
        "scancel failed"
    );
    Ok(())
}
