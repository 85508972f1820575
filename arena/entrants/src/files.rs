//! What a file or folder is, as far as its name and its listing tell.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io, path};

use arena_core::files::{JOB_SCRIPT, MANIFEST, RECORD, RESULTS, SUBMISSION};
use arena_os::RealPath;

/// A folder with one of these is one Python bot.
pub const ENTRY_FILES: [&str; 2] = ["bot.py", "agent.py"];
/// A folder with one of these was made by a tool: a virtual environment, or a build's cache.
pub const TOOL_FOLDER_MARKS: [&str; 3] = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];

/// In any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let found = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|wanted| found.eq_ignore_ascii_case(wanted))
}

pub fn is_python_file(path: &Path) -> bool {
    has_extension(path, &["py"])
}

pub fn is_library(path: &Path) -> bool {
    has_extension(path, &[arena_os::LIBRARY, "so", "dylib"])
}

pub fn is_jar(path: &Path) -> bool {
    has_extension(path, &["jar"])
}

/// Whether this is of a kind that a build makes.
pub fn is_built(path: &Path) -> bool {
    is_library(path) || is_jar(path)
}

/// Whether this is the file of a bot that `arena train` made.
pub fn is_learned(path: &Path) -> bool {
    has_extension(path, &["learned"])
}

/// Whether this is a zip or a tar archive. PyTorch's `.pth.tar` is neither.
pub fn is_archive(path: &Path) -> bool {
    let name = name_of(path).to_lowercase();
    let is_weights = name.ends_with(".pth.tar") || name.ends_with(".pt.tar");
    let mut ends = [".zip", ".tar", ".tar.gz", ".tgz"].iter();
    ends.any(|end| name.ends_with(end)) && !is_weights && path.is_file()
}

pub fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// The name less its extension, of which `.tar.gz` is one.
pub fn stem_of(path: &Path) -> String {
    let stem = Path::new(path.file_stem().unwrap_or_default());
    let inner = stem.file_stem().filter(|_| has_extension(stem, &["tar"]));
    inner.unwrap_or(stem.as_os_str()).to_string_lossy().into()
}

/// An absolute path with no link among its folders. A file that is itself a link stays one.
pub fn resolved(path: &Path) -> PathBuf {
    let whole = path::absolute(path).unwrap_or(path.into());
    let found = match (whole.parent(), whole.file_name()) {
        (Some(folder), Some(name)) if !whole.is_dir() => folder.real_path().map(|it| it.join(name)),
        _ => whole.real_path(),
    };
    found.unwrap_or(whole)
}

/// Writes a file of the cache in one step, where only this user can read it.
pub fn write_private(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    arena_os::create_private_folder(folder)?;
    let mut unfinished = arena_os::draft_in(folder, 0o600)?;
    unfinished.write_all(content)?;
    arena_os::put_in_place(unfinished, path)
}

/// Whether this is the name of what systems, editors and interpreters leave behind.
pub fn is_clutter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// A student's own `run.json` or `job.slurm` alone does not make one.
pub fn is_run_folder(folder: &Path) -> bool {
    let has = |name| folder.join(name).exists();
    has(MANIFEST) && has(RECORD) || has(JOB_SCRIPT) && has(SUBMISSION)
}

/// Whether a tool or the arena made this folder, so that it is no part of a bot.
fn is_generated_folder(path: &Path) -> bool {
    let has = |name: &&str| path.join(name).exists();
    path.is_dir()
        && (path.ends_with(RESULTS) || is_run_folder(path) || TOOL_FOLDER_MARKS.iter().any(has))
        && !ENTRY_FILES.iter().any(has)
}

/// What people put in a folder, in order: all but its clutter and its generated folders.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = all.map(|entry| entry.path()).collect();
    paths.retain(|path| !is_clutter(&name_of(path)) && !is_generated_folder(path));
    paths.sort();
    paths
}

/// Whether this is a folder and not a link to one, which could lead in a circle.
pub fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_dir())
}

/// Where the arena keeps what it can make again.
pub fn cache_folder() -> Option<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME").filter(|value| !value.is_empty());
    let cache = named.map(PathBuf::from);
    let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache")))?;
    path::absolute(cache.join("arena")).ok()
}
