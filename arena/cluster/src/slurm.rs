//! A run as a Slurm job array with a dependent merge.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use arena_core::files::{JOB_SCRIPT, SUBMISSION};
use arena_core::text::{printable, shell_word};
use arena_run::Settings;
use serde::{Deserialize, Serialize};

const SHARDS: &str = "shards";

pub fn shard_folder(out: &Path, index: u64) -> PathBuf {
    out.join(SHARDS).join(index.to_string())
}

/// What a folder remembers of its last submission, which may have started no shard yet.
#[derive(Serialize, Deserialize)]
pub struct Submission {
    format: u64,
    pub seed: String,
    pub shards: u64,
    pub settings: Settings,
    /// Slurm's ids.
    pub jobs: Vec<u64>,
}

impl Submission {
    const FORMAT: u64 = 1;

    pub fn new(seed: String, shards: u64, settings: Settings) -> Self {
        Self {
            format: Self::FORMAT,
            seed,
            shards,
            settings,
            jobs: Vec::new(),
        }
    }

    pub fn stored(out: &Path) -> Result<Option<Self>> {
        let path = out.join(SUBMISSION);
        let read = || -> Result<Self> {
            let json: serde_json::Value = serde_json::from_slice(&fs::read(&path)?)?;
            let is_known = json["format"]
                .as_u64()
                .is_none_or(|format| format <= Self::FORMAT);
            ensure!(
                is_known,
                "its format is newer than this arena's; upgrade the arena"
            );
            Ok(serde_json::from_value(json)?)
        };
        path.exists()
            .then(read)
            .transpose()
            .with_context(|| format!("cannot use {}", path.display()))
    }

    /// The submission whose shard is played in this folder, if there is one.
    pub fn of_shard(folder: &Path) -> Result<Option<Self>> {
        let shards = folder.parent().filter(|parent| parent.ends_with(SHARDS));
        shards.and_then(Path::parent).map_or(Ok(None), Self::stored)
    }

    fn save(&self, out: &Path) -> Result<()> {
        write_private(&out.join(SUBMISSION), &serde_json::to_string_pretty(self)?)
    }

    /// One of its jobs that still runs or may yet start.
    pub fn live_job(&self) -> Option<u64> {
        self.jobs.iter().copied().find(|job| {
            let mut squeue = Command::new("squeue");
            squeue.args(["--noheader", "--format=%T %r", "--jobs", &job.to_string()]);
            // Slurm forgets old jobs, and then fails with no output.
            let listed = squeue
                .output()
                .map(|output| output.stdout)
                .unwrap_or_default();
            let is_live =
                |line: &str| line.starts_with(['P', 'R', 'S']) && !line.contains("Dependency");
            String::from_utf8_lossy(&listed).lines().any(is_live)
        })
    }
}

/// For files that hold the seed, on a file system that other users share.
fn write_private(path: &Path, content: &str) -> Result<()> {
    let unfinished = path.with_extension("new");
    let write = || {
        let mut file = File::options()
            .write(true)
            .create(true)
            .truncate(true)
            .mode(0o600)
            .open(&unfinished)?;
        file.write_all(content.as_bytes())?;
        fs::rename(&unfinished, path)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

pub struct Job {
    /// Absolute.
    pub out: PathBuf,
    pub submission: Submission,
    /// The shards that are not finished.
    pub left: Vec<u64>,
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
        let (arena, here) = (
            quoted(&std::env::current_exe()?)?,
            quoted(&std::env::current_dir()?)?,
        );
        let (out, shards) = (quoted(&self.out)?, quoted(&self.out.join(SHARDS))?);
        let (count, seed) = (self.submission.shards, shell_word(&self.submission.seed));
        let (run, merge) = (words(&self.run_arguments), words(&self.merge_arguments));
        Ok(format!(
            r#"#!/bin/sh
# As a task of an array, this plays one shard. As a plain job, it merges them all.
set -e
cd {here}
if [ -n "$SLURM_ARRAY_TASK_ID" ]; then
    exec {arena} run --seed={seed} --shard "$SLURM_ARRAY_TASK_ID"/{count} \
        --out {shards}/"$SLURM_ARRAY_TASK_ID" \
        {run}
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
            format!("--chdir={}", text(&self.out.join(SHARDS))?),
        ];
        let script = text(&self.out.join(JOB_SCRIPT))?.to_owned();
        Ok([&first, own, &self.slurm_options, &[script]].concat())
    }

    fn array_arguments(&self) -> Result<Vec<String>> {
        self.sbatch_arguments(&[
            "--job-name=arena".to_owned(),
            "--output=slurm-%A_%a.out".to_owned(),
            format!("--array={}", ranges(&self.left)),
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
        let has_array = !self.left.is_empty();
        let mut text = self.script()? + "\n";
        if has_array {
            text += &comment(self.array_arguments()?);
        }
        Ok(text + &comment(self.merge_job_arguments(has_array.then(|| "ARRAY_ID".to_owned()))?))
    }

    /// Gives the ids of the array, if any shard is left, and of the merge.
    pub fn submit(mut self) -> Result<(Option<u64>, u64)> {
        let found = Command::new("sbatch")
            .arg("--version")
            .stdout(Stdio::null())
            .status();
        if found.is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
            bail!(
                "sbatch is not on PATH: submit from a machine of a Slurm cluster, or see the script with --dry-run"
            );
        }
        let shards = self.out.join(SHARDS);
        fs::create_dir_all(&shards).with_context(|| format!("cannot make {}", shards.display()))?;
        write_private(&self.out.join(JOB_SCRIPT), &self.script()?)?;
        self.submission.save(&self.out)?;
        let array = if self.left.is_empty() {
            None
        } else {
            Some(self.sbatch(&self.array_arguments()?)?)
        };
        let merge = self.sbatch(&self.merge_job_arguments(array.map(|id| id.to_string()))?)?;
        Ok((array, merge))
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
        let id = answer
            .split(|c: char| c == ';' || c.is_whitespace())
            .find_map(|word| word.parse().ok());
        let id =
            id.with_context(|| format!("sbatch gave no job id, but `{}`", printable(&answer)))?;
        self.submission.jobs.push(id);
        self.submission.save(&self.out)?;
        Ok(id)
    }
}
