//! The files that a bot may read.
//!
//! Landlock can grant a folder but cannot take a part of it back. So a folder with a secret in it
//! is split: its other entries are granted one by one.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry};
use std::path::{self, Path, PathBuf};

use arena_core::files::{JOB_SCRIPT, SUBMISSION};
use serde::{Deserialize, Serialize};

use super::needs::Needs;

/// Not all of `/usr`, where containers keep projects, nor of `/proc`, which shows command lines.
const SYSTEM: [&str; 24] = [
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/share",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/ssl/openssl.cnf",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
];

/// A folder with one of these is a run, or a build's cache, which is large and no bot's data.
const MARKS: [&str; 3] = ["run.json", JOB_SCRIPT, "CACHEDIR.TAG"];
/// What tells of a run's seed or dice, where the run is in the bot's very folder.
const RUN_FILES: [&str; 4] = ["run.json", SUBMISSION, "moves.bin", "logs"];
/// A subfolder with more folders than this in it is hidden rather than searched.
const MAX_FOLDERS: usize = 1000;
const MAX_SCRIPT_BYTES: u64 = 1 << 20;

/// Only paths that are UTF-8, as they travel as JSON.
#[derive(Debug, Serialize, Deserialize)]
pub struct Grants {
    /// Files, and folders with all that is in them.
    pub readable: Vec<PathBuf>,
    /// Split folders, in which names may be listed.
    pub listable: Vec<PathBuf>,
}

impl Grants {
    pub fn new(needs: &Needs, run_folder: &Path) -> Self {
        let (mut found, run_folder) = (Found::default(), resolve(run_folder));
        let system = SYSTEM.iter().map(Path::new);
        let installed = system.chain(needs.installed.iter().map(PathBuf::as_path));
        for path in installed.filter_map(|path| path.canonicalize().ok()) {
            if run_folder.starts_with(&path) {
                found.split(path, &run_folder);
            } else {
                found.readable.insert(path);
            }
        }
        // These are split even with no secret in them, as another run may yet make its folder there.
        for folder in needs.folders.iter().flat_map(|path| path.canonicalize()) {
            found.split(folder, &run_folder);
        }
        let is_text = |path: &PathBuf| path.to_str().is_some();
        Self {
            readable: found.readable.into_iter().filter(is_text).collect(),
            listable: found.listable.into_iter().filter(is_text).collect(),
        }
    }
}

/// The grants so far, each once.
#[derive(Default)]
struct Found {
    readable: BTreeSet<PathBuf>,
    listable: BTreeSet<PathBuf>,
}

impl Found {
    fn split(&mut self, folder: PathBuf, run_folder: &Path) {
        if !self.listable.insert(folder.clone()) {
            return;
        }
        let holds_run =
            folder == run_folder || MARKS[..2].iter().any(|mark| folder.join(mark).exists());
        for entry in entries(&folder) {
            let name = entry.file_name();
            let is_private = name.as_encoded_bytes().starts_with(b".");
            if is_private || (holds_run && RUN_FILES.iter().any(|file| name == *file)) {
                continue;
            }
            let mut search = Search {
                run_folder,
                folders: 0,
                readable: Vec::new(),
            };
            search.visit(&entry);
            if search.folders <= MAX_FOLDERS {
                self.readable.extend(search.readable);
            }
        }
    }
}

/// The search of one entry of a split folder.
struct Search<'a> {
    run_folder: &'a Path,
    folders: usize,
    readable: Vec<PathBuf>,
}

impl Search<'_> {
    /// Grants what is safe of an entry, and says whether all of it is.
    fn visit(&mut self, entry: &DirEntry) -> bool {
        match entry.file_type() {
            Ok(kind) if kind.is_dir() => self.visit_folder(entry.path()),
            Ok(kind) if kind.is_file() && !is_job_file(entry) => {
                self.readable.push(entry.path());
                true
            }
            // To grant a link would grant its target. Left alone, it leads only to what is granted.
            Ok(kind) => kind.is_symlink(),
            Err(_) => false,
        }
    }

    fn visit_folder(&mut self, folder: PathBuf) -> bool {
        self.folders += 1;
        if self.folders > MAX_FOLDERS
            || folder == self.run_folder
            || folder.ends_with("results")
            || MARKS.iter().any(|mark| folder.join(mark).exists())
        {
            return false;
        }
        let before = self.readable.len();
        let mut is_safe = !self.run_folder.starts_with(&folder);
        for entry in entries(&folder) {
            is_safe &= self.visit(&entry);
        }
        if is_safe {
            self.readable.truncate(before);
            self.readable.push(folder);
        }
        is_safe
    }
}

fn entries(folder: &Path) -> Vec<DirEntry> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    entries.flatten().collect()
}

/// Whether a file is a cluster's job or its output, or a script that gives the arena a seed.
fn is_job_file(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    let gives_seed = || {
        let is_small = |file: fs::Metadata| file.len() <= MAX_SCRIPT_BYTES;
        entry.metadata().is_ok_and(is_small)
            && fs::read_to_string(entry.path())
                .is_ok_and(|script| script.contains("arena") && script.contains("--seed"))
    };
    match name.to_string_lossy().rsplit_once('.') {
        Some((_, "sbatch" | "slurm")) => true,
        Some((stem, "out")) => stem.starts_with("slurm-"),
        Some((_, "sh")) => gives_seed(),
        _ => false,
    }
}

/// A path with no link in it, though its last parts may not exist.
fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path::absolute(path).unwrap_or_default().components() {
        if part == path::Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    resolved
}
