//! `submission.json`, and what is left to submit of the run that it describes.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use arena_core::deal::fresh_seed;
use arena_core::files::SUBMISSION;
use arena_core::format::FormatSettings;
use arena_engine::request::Request;
use arena_os::shell_word;
use arena_run::migration::upgrade_settings;
use arena_run::{Folder, Run, Settings, recognise, write_private};
use serde::{Deserialize, Serialize};

use crate::queue;
use crate::shards::is_finished;

pub(crate) const SHARDS: &str = "shards";
const USUAL_SHARDS: u64 = 8;

fn shard_folder(out: &Path, index: u64) -> PathBuf {
    out.join(SHARDS).join(index.to_string())
}

/// What a folder remembers of its last submission, which may have started no shard yet.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    format: u64,
    pub seed: String,
    pub shards: u64,
    pub settings: Settings,
    /// Slurm's ids: the array's, unless all shards were finished, and then the merge's.
    pub(crate) jobs: Vec<u64>,
    /// The cluster that those ids belong to, if `sbatch` named one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cluster: Option<String>,
}

impl Submission {
    const FORMAT: u64 = 2;

    pub(crate) fn stored(out: &Path) -> Result<Option<Self>> {
        let path = out.join(SUBMISSION);
        let read = || -> Result<Self> {
            let mut json: serde_json::Value = serde_json::from_slice(&fs::read(&path)?)?;
            ensure!(
                json["format"].as_u64() <= Some(Self::FORMAT),
                "its format is newer than this arena's; upgrade the arena"
            );
            if json["format"] == 1 {
                upgrade_settings(&mut json["settings"]);
                json["format"] = Self::FORMAT.into();
            }
            let mut submission: Self = serde_json::from_value(json)?;
            submission.settings.add_new_options();
            Ok(submission)
        };
        let stored = path.exists().then(read).transpose();
        stored.with_context(|| format!("cannot use {}", path.display()))
    }

    /// The submission whose shard is played in this folder, if there is one.
    pub fn of_shard(folder: &Path) -> Result<Option<Self>> {
        let shards = folder.parent().filter(|parent| parent.ends_with(SHARDS));
        shards.and_then(Path::parent).map_or(Ok(None), Self::stored)
    }

    pub(crate) fn save(&self, out: &Path) -> Result<()> {
        write_private(&out.join(SUBMISSION), &serde_json::to_vec_pretty(self)?)
    }

    /// Fails unless Slurm says that none of its jobs can still write to `out`.
    pub(crate) fn ensure_ended(&self, out: &Path) -> Result<()> {
        let (folder, cluster) = (out.display(), self.cluster.as_deref());
        for (index, &job) in self.jobs.iter().enumerate() {
            let is_live = queue::is_live(job, cluster, index > 0).with_context(|| {
                format!("cannot tell whether job {job} is still at work in {folder}, so nothing was submitted")
            })?;
            let flag = cluster.map(|cluster| format!("--clusters={} ", shell_word(cluster)));
            ensure!(
                !is_live,
                "job {job} is still at work in {folder}; wait for it, or cancel it with `scancel {}{job}`",
                flag.unwrap_or_default()
            );
        }
        Ok(())
    }
}

/// What a call of `arena submit` has to send.
pub struct Plan {
    pub(crate) out: PathBuf,
    /// What the folder held when the plan was made.
    pub(crate) earlier: Option<Submission>,
    pub submission: Submission,
    /// The shards that are not finished.
    pub left: Vec<u64>,
}

impl Plan {
    /// An earlier submission in `out` gives its seed and its number of shards. This touches nothing.
    pub fn new(request: &Request, shards: Option<u64>, out: &Path) -> Result<Self> {
        let settings = &request.settings;
        ensure!(
            settings.format == FormatSettings::RoundRobin,
            "only a round robin can be cut into shards; leave out --format"
        );
        ensure!(
            settings.shard.is_none(),
            "submit plays every shard; give their number with --shards"
        );
        ensure!(
            request.learner.is_none(),
            "--train needs one process, so it cannot be cut into shards; use `arena run`"
        );
        let (found, seats) = (request.lineup.bots.len(), settings.seats);
        ensure!(
            found >= seats,
            "the game has {seats} seats, but {found} bots were found"
        );
        let earlier = Submission::stored(out)?;
        let submission = match &earlier {
            Some(earlier) => again(earlier, request, shards, out)?,
            None => first(request, shards, out)?,
        };
        let mut left = Vec::new();
        for index in 1..=submission.shards {
            if !is_shard_finished(&shard_folder(out, index), request)? {
                left.push(index);
            }
        }
        Ok(Self {
            out: std::path::absolute(out)?,
            earlier,
            submission,
            left,
        })
    }

    /// Whether every shard is played, and they are merged.
    pub fn is_finished(&self) -> Result<bool> {
        let is_merged = self.left.is_empty() && Folder::stored_manifest(&self.out)?.is_some();
        Ok(is_merged && is_finished(&Run::open(&self.out)?)?)
    }
}

fn first(request: &Request, shards: Option<u64>, out: &Path) -> Result<Submission> {
    ensure!(
        Folder::stored_manifest(out)?.is_none(),
        "{} holds another run; choose another --out",
        out.display()
    );
    Ok(Submission {
        format: Submission::FORMAT,
        seed: request.seed.clone().map_or_else(fresh_seed, Ok)?,
        shards: shards.unwrap_or(USUAL_SHARDS),
        settings: request.settings.clone(),
        jobs: Vec::new(),
        cluster: None,
    })
}

fn again(
    earlier: &Submission,
    request: &Request,
    shards: Option<u64>,
    out: &Path,
) -> Result<Submission> {
    let settings = request.settings_to_go_on(&earlier.settings);
    let other_seed = request.seed.as_ref().filter(|&seed| *seed != earlier.seed);
    let other_shards = shards.filter(|&shards| shards != earlier.shards);
    let difference = (earlier.settings.difference(&settings))
        .or(other_seed.map(|_| "another --seed".to_owned()))
        .or(other_shards.map(|shards| format!("--shards {}, not {shards}", earlier.shards)));
    if let Some(difference) = difference {
        let folder = out.display();
        bail!("the run in {folder} has {difference}; give its settings, or choose another --out");
    }
    Ok(Submission {
        settings,
        jobs: Vec::new(),
        cluster: None,
        ..earlier.clone()
    })
}

/// Fails if the shard was begun with other bots, as it would then never merge.
fn is_shard_finished(folder: &Path, request: &Request) -> Result<bool> {
    let Some(manifest) = Folder::stored_manifest(folder)? else {
        return Ok(false);
    };
    let lineup = &request.lineup;
    let known = recognise(&manifest.bots, &lineup.bots)
        .into_iter()
        .flatten();
    ensure!(
        known.count() == manifest.bots.len()
            && lineup.bots.len() <= manifest.bots.len() + manifest.left_out.len(),
        "{} was played by other bots or builds; choose another --out",
        folder.display()
    );
    is_finished(&Run {
        path: folder.into(),
        manifest,
    })
}
