//! Asks Slurm whether a job may still write to its folder.

use std::env;
use std::process::Command;

use anyhow::{Context, Result, bail};
use arena_core::text::printable;

/// The states that a job never leaves. Any other, known or not, counts as live.
const FINAL_STATES: [&str; 10] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "REVOKED",
    "TIMEOUT",
];

/// Whether the job runs or may yet start. It is an error if `squeue` cannot tell.
///
/// A merge that waits for its array is not live: it starts only if the array is.
pub fn is_live(job: u64, cluster: Option<&str>, is_merge: bool) -> Result<bool> {
    let mut squeue = Command::new("squeue");
    squeue.args(["--noheader", "--all", "--states=all", "--format=%T %r"]);
    squeue.args(["--jobs", &job.to_string()]);
    squeue.args(cluster.map(|cluster| format!("--clusters={cluster}")));
    // A user's own defaults, such as SQUEUE_PARTITION, could hide the job.
    for (name, _) in env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"SQUEUE_") {
            squeue.env_remove(name);
        }
    }
    let output = squeue.output().context("cannot run squeue")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    // Slurm forgets a job some minutes after its end.
    if !output.status.success() && !complaint.contains("Invalid job id") {
        bail!("squeue failed: {:.300}", printable(&complaint));
    }
    let is_live = |line: &str| {
        let (state, reason) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        let never_starts =
            reason == "DependencyNeverSatisfied" || is_merge && reason == "Dependency";
        !["", "CLUSTER:"].contains(&state) && !FINAL_STATES.contains(&state) && !never_starts
    };
    Ok(String::from_utf8_lossy(&output.stdout).lines().any(is_live))
}
