//! Playing one of a final's runs on a cluster.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use arena_core::files::STANDINGS;

use crate::child;
use crate::league::League;
use crate::settings::Slurm;
use crate::store::rounds::Round;

/// Shards that fail are sent again, until the run has been submitted this often.
const MAX_SUBMISSIONS: usize = 3;
const ASK_SLURM_EVERY: Duration = Duration::from_secs(10);

/// Submits a run, unless it is under way, and waits for it. It is `false` if it was stopped.
pub fn play(
    league: &League,
    round: &Round,
    slurm: &Slurm,
    stop: &dyn Fn() -> bool,
) -> Result<bool> {
    let folder = league.path(&round.folder);
    let is_merged = || folder.join(STANDINGS).exists();
    let (mut submissions, mut asked) = (0, None::<Instant>);
    while !is_merged() {
        if stop() {
            return arena_cluster::cancel(&folder).map(|()| false);
        }
        // The jobs are in Slurm's hands, and are found again when the final goes on.
        if league.is_stopping() {
            return Ok(false);
        }
        if asked.is_some_and(|asked| asked.elapsed() < ASK_SLURM_EVERY) {
            league.wait_for_work();
            continue;
        }
        asked = Some(Instant::now());
        if arena_cluster::is_at_work(&folder)? || is_merged() {
            continue;
        }
        if submissions == MAX_SUBMISSIONS {
            bail!(
                "its jobs keep failing; their output is in {}/shards",
                round.folder
            );
        }
        submissions += 1;
        let mut submit = league.arena();
        submit
            .arg("submit")
            .args(&round.arguments)
            .args(&slurm.flags);
        submit.args([
            "--out",
            &round.folder,
            "--shards",
            &slurm.shards.to_string(),
        ]);
        let ended = child::run(&mut submit, &|| false)?;
        ensure!(
            ended.status.success(),
            "cannot submit {}: {}",
            round.folder,
            ended.error()
        );
    }
    Ok(true)
}
