//! The files of a run, and the lock that keeps a second arena out.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use arena_core::files::{
    ENTRANTS, FAULTS, GAMES, MANIFEST, PAIRINGS, RECORD, RESULTS, STANDINGS, SUBMISSION, THINKING,
};
use arena_core::limits::ThinkTime;
use arena_core::text::printable;
use arena_entrants::Consent;

use crate::{Manifest, entrants_file};

const LOCK: &str = ".lock";
const PRIVATE: u32 = 0o600;
const PUBLIC: u32 = 0o666;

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

/// Replaces a file in one step, with one that only its owner can read. That is for a file that
/// holds a seed, on a file system that other users share.
pub fn write_private(path: &Path, content: &[u8]) -> Result<()> {
    write_whole(path, content, PRIVATE, true)
}

/// The file gets `mode`, less what the umask or the file that it replaces withholds.
fn write_whole(path: &Path, content: &[u8], mode: u32, must_sync: bool) -> Result<()> {
    let old_mode = fs::metadata(path).map_or(mode, |old| arena_os::mode(&old) | PRIVATE);
    let write = || -> io::Result<()> {
        let mut file =
            arena_os::draft_in(path.parent().unwrap_or(Path::new(".")), mode & old_mode)?;
        file.as_file_mut().write_all(content)?;
        if must_sync {
            file.as_file().sync_all()?;
        }
        arena_os::put_in_place(file, path)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// A run's folder, which this process alone may write.
pub struct Folder {
    path: PathBuf,
    _lock: File,
    warnings: Mutex<Vec<String>>,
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
        let lock = arena_os::open_lock(&path.join(LOCK)).with_context(cannot)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!(
                "another arena is running in {}; wait for it, or choose another --out",
                path.display()
            ),
            Err(TryLockError::Error(error)) if !Consent::NoLock.is_given() => bail!(
                "cannot lock {}: {error}, so a second arena could spoil the run; choose an --out on another file system, or if you will take care yourself, {}",
                path.display(),
                Consent::NoLock.how_to_give()
            ),
            _ => {}
        }
        Ok(Self {
            path: path.into(),
            _lock: lock,
            warnings: Mutex::default(),
        })
    }

    pub(crate) fn warn(&self, warning: String) {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        warnings.push(warning);
    }

    /// What the user should be told of this folder, since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        warnings.drain(..).map(|text| printable(&text)).collect()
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
        let may_replace = arena_os::is_link(&latest) || !latest.exists();
        let link_latest =
            || arena_os::link(&name, &link).and_then(|()| arena_os::rename_over(&link, &latest));
        let folder = Self::lock(&results.join(&name))?;
        if !may_replace || link_latest().is_err() {
            folder.warn(format!("cannot point {} to this run", latest.display()));
        }
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces a file in one step, unless it already has this content.
    pub(super) fn replace(&self, name: &str, content: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        if fs::read(&path).is_ok_and(|old| old == content) {
            return Ok(());
        }
        write_whole(&path, content, PUBLIC, false)
    }

    /// Writes `run.json` and `entrants.csv`.
    pub fn save_manifest(&self, manifest: &Manifest) -> Result<()> {
        let (path, json) = (
            self.path.join(MANIFEST),
            serde_json::to_string_pretty(manifest)? + "\n",
        );
        let is_on_cluster =
            manifest.settings.shard.is_some() || self.path.join(SUBMISSION).exists();
        let mode = if is_on_cluster { PRIVATE } else { PUBLIC };
        let has_mode = |file: fs::Metadata| arena_os::mode(&file) & !mode & 0o066 == 0;
        let is_saved = fs::read_to_string(&path).is_ok_and(|old| old == json);
        if !(is_saved && fs::metadata(&path).is_ok_and(has_mode)) {
            // The other files can be made again, or are of no use without this one.
            write_whole(&path, json.as_bytes(), mode, true)?;
        }
        self.replace_table(ENTRANTS, &entrants_file::text(manifest))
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
        self.replace_table(STANDINGS, standings)?;
        self.replace_table(PAIRINGS, pairings)
    }
}
