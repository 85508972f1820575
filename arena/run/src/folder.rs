//! The files of a run, and the lock that keeps a second arena out.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use arena_core::files::{
    ENTRANTS, FAULTS, GAMES, MANIFEST, PAIRINGS, RECORD, RESULTS, STANDINGS, THINKING,
};
use arena_core::limits::ThinkTime;

use crate::{Manifest, entrants_file};

/// A file's content, or `None` if there is no such file.
pub(super) fn read_if_any(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => {
            Ok(Some(read.with_context(|| {
                format!("cannot read {}", path.display())
            })?))
        }
    }
}

pub(super) fn read_manifest(folder: &Path) -> Result<Option<Manifest>> {
    let path = folder.join(MANIFEST);
    let manifest = read_if_any(&path)?.map(|json| Manifest::parse(&json));
    manifest
        .transpose()
        .with_context(|| format!("cannot use {}", path.display()))
}

/// A run's folder, which this process alone may write.
pub struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// The run in a folder, if there is one. This touches nothing.
    pub fn stored_manifest(path: &Path) -> Result<Option<Manifest>> {
        let manifest = read_manifest(path)?;
        let ours = [GAMES, RECORD, FAULTS, STANDINGS, PAIRINGS];
        match ours.into_iter().find(|file| path.join(file).exists()) {
            Some(file) if manifest.is_none() => bail!(
                "{} holds {file} but no {MANIFEST}, so it cannot go on; choose another --out",
                path.display()
            ),
            _ => Ok(manifest),
        }
    }

    /// Makes the folder if need be, and locks it.
    pub fn lock(path: &Path) -> Result<Self> {
        let cannot = || format!("cannot use the folder {}", path.display());
        fs::create_dir_all(path).with_context(cannot)?;
        let mut lock = File::open(path).with_context(cannot)?;
        let mut locked = lock.try_lock();
        if let Err(TryLockError::Error(_)) = locked {
            // Network file systems lock only files that are open for writing.
            lock = File::create(path.join(".lock")).with_context(cannot)?;
            locked = lock.try_lock();
        }
        match locked {
            Err(TryLockError::WouldBlock) => bail!(
                "another arena is running in {}; wait for it, or choose another --out",
                path.display()
            ),
            Err(TryLockError::Error(error)) => {
                eprintln!("warning: cannot lock {}: {error}", path.display())
            }
            Ok(()) => {}
        }
        Ok(Self {
            path: path.into(),
            _lock: lock,
        })
    }

    /// `results/GAME-TIMESTAMP`, in UTC.
    pub fn timestamped(game: &str) -> PathBuf {
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let now = now.replace(['-', ':', 'Z'], "").replace('T', "-");
        Path::new(RESULTS).join(format!("{game}-{now}"))
    }

    /// A new [timestamped](Self::timestamped) folder, to which `results/latest` then points.
    pub fn fresh(game: &str) -> Result<Self> {
        let stem = Self::timestamped(game);
        let stem = stem.file_name().unwrap_or_default().to_string_lossy();
        let (results, mut name) = (Path::new(RESULTS), stem.to_string());
        let cannot = "cannot make a folder in results/; choose another with --out";
        fs::create_dir_all(results).context(cannot)?;
        for number in 2.. {
            match fs::create_dir(results.join(&name)) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    name = format!("{stem}-{number}")
                }
                made => {
                    made.context(cannot)?;
                    break;
                }
            }
        }
        let (link, latest) = (results.join(format!(".{name}")), results.join("latest"));
        let may_replace = latest.is_symlink() || !latest.exists();
        let link_latest =
            || std::os::unix::fs::symlink(&name, &link).and_then(|()| fs::rename(&link, &latest));
        if !may_replace || link_latest().is_err() {
            eprintln!("warning: cannot point {} to this run", latest.display());
        }
        Self::lock(&results.join(name))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where a bot's output is kept.
    pub fn log_path(&self, bot: &str) -> PathBuf {
        let name = bot.replace('%', "%25").replace('/', "%2F");
        self.path.join("logs").join(format!("{name}.log"))
    }

    /// Replaces a file in one step, unless it already has this content.
    pub(super) fn replace(&self, name: &str, content: &[u8]) -> Result<()> {
        let (path, unfinished) = (self.path.join(name), self.path.join(format!(".{name}.new")));
        if fs::read(&path).is_ok_and(|old| old == content) {
            return Ok(());
        }
        let write = || -> io::Result<()> {
            let mut file = File::create(&unfinished)?;
            file.write_all(content)?;
            if name == MANIFEST {
                // The other files can be made again, or are of no use without this one.
                file.sync_all()?;
            }
            fs::rename(&unfinished, &path)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn save_manifest(&self, manifest: &Manifest) -> Result<()> {
        self.replace(
            MANIFEST,
            (serde_json::to_string_pretty(manifest)? + "\n").as_bytes(),
        )?;
        self.replace(ENTRANTS, &entrants_file::text(manifest))
    }

    /// Writes one of the files that the games' results give.
    pub fn save_json(&self, name: &str, value: &impl serde::Serialize) -> Result<()> {
        self.replace(
            name,
            (serde_json::to_string_pretty(value)? + "\n").as_bytes(),
        )
    }

    /// By bot's name.
    pub fn save_thinking(&self, thinking: &BTreeMap<String, ThinkTime>) -> Result<()> {
        self.replace(THINKING, &serde_json::to_vec_pretty(thinking)?)
    }

    /// Takes the text of `standings.csv` and of `pairings.csv`.
    pub fn save_standings(&self, standings: &[u8], pairings: &[u8]) -> Result<()> {
        self.replace(STANDINGS, standings)?;
        self.replace(PAIRINGS, pairings)
    }
}
