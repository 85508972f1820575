//! Turns a bot's folder `x/name/` into the library `x/name.so`.

mod c;
mod rust;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::folder::has_extension;

const DOES_NOT_COMPILE: &str = "it does not compile; mend the errors above";

/// Whether the folder holds the source of a bot in Rust, C or C++.
pub fn is_buildable(folder: &Path) -> bool {
    rust::is_crate(folder) || c::is_bot(folder)
}

/// The folder itself if it is a bot's source, and otherwise those directly in it.
pub fn buildable_folders(folder: &Path) -> Vec<PathBuf> {
    let mut inside = entries(folder);
    // A C file among libraries does not make their folder one bot.
    let holds_library = inside.iter().any(|path| has_extension(path, &["so"]));
    if rust::is_crate(folder) || !holds_library && c::is_bot(folder) {
        return vec![folder.into()];
    }
    inside.retain(|folder| is_buildable(folder));
    inside
}

/// What is in a folder and not hidden, in order.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = all.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = shown.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Where a folder's library goes.
pub fn library_of(folder: &Path) -> PathBuf {
    let mut path = match folder.file_name() {
        Some(name) => folder.with_file_name(name),
        None => folder.canonicalize().unwrap_or(folder.into()),
    };
    path.as_mut_os_string().push(".so");
    path
}

/// Builds one bot, with the compiler's messages on standard error, and gives its library.
pub fn build(folder: &Path) -> Result<PathBuf> {
    let built = if rust::is_crate(folder) {
        rust::build(folder)?
    } else {
        c::build(folder)?
    };
    let library = library_of(folder);
    install(&built, &library).with_context(|| format!("cannot write {}", library.display()))?;
    Ok(library)
}

/// Replaces the library in one step, and only if it differs, as a run may be using it.
fn install(built: &[u8], library: &Path) -> Result<()> {
    if fs::read(library).is_ok_and(|old| old == built) {
        return Ok(());
    }
    let unfinished = library.with_extension(format!("so.{}", std::process::id()));
    fs::write(&unfinished, built)?;
    Ok(fs::rename(unfinished, library)?)
}
