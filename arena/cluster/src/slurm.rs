//! A run as a Slurm job array with a dependent merge.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use arena_core::files::JOB_SCRIPT;
use arena_core::text::printable;
use arena_os::shell_word;
use arena_run::write_private;

use crate::submission::{Plan, SHARDS, Submission};

/// Slurm's ids for what was sent.
pub struct Submitted {
    /// `None` if no shard was left.
    pub array: Option<u64>,
    pub merge: u64,
    /// The cluster that the ids belong to, if `sbatch` named one.
    pub cluster: Option<String>,
}

/// A plan, with the commands that carry it out.
pub struct Job {
    pub plan: Plan,
    /// The `arena` that the nodes run. Absolute.
    pub program: PathBuf,
    /// Where they run it. Absolute.
    pub working_folder: PathBuf,
    /// For `arena run`, apart from the seed, the shard and the folder.
    pub run_arguments: Vec<String>,
    pub merge_arguments: Vec<String>,
    /// For both calls of `sbatch`.
    pub slurm_options: Vec<String>,
    pub cpus_per_task: usize,
}

fn words<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let quoted: Vec<String> = words
        .into_iter()
        .map(|word| shell_word(word.as_ref()))
        .collect();
    quoted.join(" ")
}

fn text(path: &Path) -> Result<&str> {
    path.to_str()
        .with_context(|| format!("the path {} is not UTF-8", path.display()))
}

/// Sorted numbers as Slurm takes them: `1-3,7`.
fn ranges(numbers: &[u64]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

impl Job {
    /// One script serves the array and the merge.
    fn script(&self) -> Result<String> {
        let quoted = |path: &Path| text(path).map(shell_word);
        let (arena, here) = (quoted(&self.program)?, quoted(&self.working_folder)?);
        let (out, shards) = (
            quoted(&self.plan.out)?,
            quoted(&self.plan.out.join(SHARDS))?,
        );
        let (count, seed) = (
            self.plan.submission.shards,
            shell_word(&self.plan.submission.seed),
        );
        let (run, merge) = (words(&self.run_arguments), words(&self.merge_arguments));
        Ok(format!(
            r#"#!/bin/sh
# As a task of an array, this plays one shard. As a plain job, it merges them all.
set -e
unset seed
cd {here}
if [ -n "$SLURM_ARRAY_TASK_ID" ]; then
    # Everyone on the node can read a command line, so the seed goes to standard input.
    seed={seed}
    exec {arena} run --seed-file=/dev/stdin --shard "$SLURM_ARRAY_TASK_ID"/{count} \
        --out {shards}/"$SLURM_ARRAY_TASK_ID" \
        {run} <<END
$seed
END
fi
set --
for shard in $(seq {count}); do set -- "$@" {shards}/"$shard"; done
exec {arena} merge "$@" --out {out} {merge}
"#
        ))
    }

    fn sbatch_arguments(&self, own: &[String]) -> Result<Vec<String>> {
        let first = [
            "--parsable".to_owned(),
            format!("--chdir={}", text(&self.plan.out.join(SHARDS))?),
        ];
        let script = text(&self.plan.out.join(JOB_SCRIPT))?.to_owned();
        // A job can depend only on one of its own cluster.
        let cluster = self.plan.submission.cluster.iter();
        let last = cluster
            .map(|cluster| format!("--clusters={cluster}"))
            .chain([script]);
        Ok([&first, own, &self.slurm_options, &last.collect::<Vec<_>>()].concat())
    }

    fn array_arguments(&self) -> Result<Vec<String>> {
        self.sbatch_arguments(&[
            "--job-name=arena".to_owned(),
            "--output=slurm-%A_%a.out".to_owned(),
            format!("--array={}", ranges(&self.plan.left)),
            format!("--cpus-per-task={}", self.cpus_per_task),
        ])
    }

    fn merge_job_arguments(&self, array: Option<String>) -> Result<Vec<String>> {
        let mut own = vec![
            "--job-name=arena-merge".to_owned(),
            "--output=slurm-%j.out".to_owned(),
        ];
        if let Some(array) = array {
            own.extend([
                format!("--dependency=afterok:{array}"),
                "--kill-on-invalid-dep=yes".to_owned(),
            ]);
        }
        self.sbatch_arguments(&own)
    }

    /// The script, and then the calls that would submit it, as comments.
    pub fn dry_run(&self) -> Result<String> {
        let comment = |arguments| printable(&format!("# sbatch {}", words(arguments))) + "\n";
        let has_array = !self.plan.left.is_empty();
        let mut text = self.script()? + "\n";
        if has_array {
            text += &comment(self.array_arguments()?);
        }
        Ok(text + &comment(self.merge_job_arguments(has_array.then(|| "ARRAY_ID".to_owned()))?))
    }

    /// Sends the array and the merge, unless an earlier job may still write to the folder.
    pub fn submit(mut self) -> Result<Submitted> {
        let script = self.script()?;
        let found = Command::new("sbatch")
            .arg("--version")
            .stdout(Stdio::null())
            .status();
        if found.is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
            bail!(
                "sbatch is not on PATH: submit from a machine of a Slurm cluster, or see the script with --dry-run"
            );
        }
        let _lock = self.lock()?;
        if let Some(earlier) = &self.plan.earlier {
            earlier.ensure_ended(&self.plan.out)?;
        }
        write_private(&self.plan.out.join(JOB_SCRIPT), script.as_bytes())?;
        self.plan.submission.save(&self.plan.out)?;
        let array = if self.plan.left.is_empty() {
            None
        } else {
            Some(self.sbatch(&self.array_arguments()?)?)
        };
        let merge = self.sbatch(&self.merge_job_arguments(array.map(|id| id.to_string()))?)?;
        let cluster = self.plan.submission.cluster;
        Ok(Submitted {
            array,
            merge,
            cluster,
        })
    }

    /// Keeps a second `arena submit` out, and checks that none came since the plan was made.
    fn lock(&self) -> Result<File> {
        let shards = self.plan.out.join(SHARDS);
        let open = || {
            std::fs::create_dir_all(&self.plan.out)?;
            // Slurm's logs go here, and a shard that is interrupted prints its seed.
            arena_os::create_private_folder(&shards)?;
            File::options()
                .append(true)
                .create(true)
                .open(shards.join(".lock"))
        };
        let lock = open().with_context(|| format!("cannot make {}", shards.display()))?;
        let is_held = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        ensure!(
            !is_held && Submission::stored(&self.plan.out)? == self.plan.earlier,
            "another arena is submitting {}; wait for it",
            self.plan.out.display()
        );
        Ok(lock)
    }

    fn sbatch(&mut self, arguments: &[String]) -> Result<u64> {
        let mut sbatch = Command::new("sbatch");
        // A job inherits this environment, and the script tells its two roles apart by this variable.
        sbatch.args(arguments).env_remove("SLURM_ARRAY_TASK_ID");
        let output = sbatch
            .stderr(Stdio::inherit())
            .output()
            .context("cannot run sbatch")?;
        ensure!(
            output.status.success(),
            "sbatch refused the job; mend what it says above, and submit again"
        );
        let answer = String::from_utf8_lossy(&output.stdout);
        // `--parsable` prints ID or ID;CLUSTER. A site's own wrapper may print more.
        let parse = |word: &str| {
            let (id, cluster) = word.split_once(';').unzip();
            Some((id.unwrap_or(word).parse().ok()?, cluster.map(str::to_owned)))
        };
        let found = (answer.lines().map(str::trim).find_map(parse))
            .or_else(|| answer.split_whitespace().find_map(parse));
        let (id, cluster) = found
            .with_context(|| format!("sbatch gave no job id, but `{}`", printable(&answer)))?;
        self.plan.submission.jobs.push(id);
        self.plan.submission.cluster = cluster.filter(|cluster| !cluster.is_empty());
        self.plan.submission.save(&self.plan.out)?;
        Ok(id)
    }
}
