//! The files that a bot may read.
//!
//! Landlock can grant a folder but cannot take a part of it back. So a bot's own files are
//! granted one by one, and an installation with a secret in it is split into its other entries.

use std::collections::BTreeSet;
use std::fs;
use std::path::{self, Path, PathBuf};

use arena_os::RealPath;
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

/// Only paths that are UTF-8, as they travel as JSON.
#[derive(Debug, Serialize, Deserialize)]
pub struct Grants {
    /// Files, and folders with all that is in them.
    pub readable: Vec<PathBuf>,
    /// Folders in which names may be listed.
    pub listable: Vec<PathBuf>,
}

impl Grants {
    /// `hidden` stays out of reach even within an installation. It need not exist yet.
    pub fn new(needs: &Needs, hidden: &[PathBuf]) -> Self {
        let hidden: Vec<PathBuf> = hidden.iter().map(|path| resolve(path)).collect();
        let mut readable = BTreeSet::from_iter(needs.files.iter().cloned());
        let mut listable = BTreeSet::from_iter(needs.folders.iter().cloned());
        let system = SYSTEM.iter().map(Path::new);
        let installed = system.chain(needs.installed.iter().map(PathBuf::as_path));
        let mut waiting: Vec<PathBuf> = installed.flat_map(Path::real_path).collect();
        while let Some(path) = waiting.pop() {
            if !hidden.iter().any(|secret| secret.starts_with(&path)) {
                readable.insert(path);
            } else if !hidden.contains(&path) {
                // To grant a link would grant its target. Left alone, it leads only to what is granted.
                let entries = fs::read_dir(&path).into_iter().flatten().flatten();
                let entries = entries.filter(|it| it.file_type().is_ok_and(|it| !it.is_symlink()));
                waiting.extend(entries.map(|entry| entry.path()));
                listable.insert(path);
            }
        }
        let is_text = |path: &PathBuf| path.to_str().is_some();
        Self {
            readable: readable.into_iter().filter(is_text).collect(),
            listable: listable.into_iter().filter(is_text).collect(),
        }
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
            resolved = resolved.real_path().unwrap_or(resolved);
        }
    }
    resolved
}
