//! Turns a bot's folder `x/name/` into the library `x/name.so` (`.dll` on Windows), or into `x/name.jar` for Java.

mod c;
mod java;
mod project;
mod rust;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use arena_os::{LIBRARY, RealPath};
use serde::{Deserialize, Serialize};

pub use project::Project;
use rust::Start;

use crate::files::{entries, has_extension, is_real_folder};

const SOURCE_FILES: &[&str] = &["rs", "toml", "c", "cc", "cpp", "cxx", "h", "hpp", "java"];
const DOES_NOT_COMPILE: &str = "it does not compile; mend the errors above";

/// What a bot is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Profile {
    Speed,
    /// With debug information, and the bot's own code unoptimised.
    Debugger,
}

/// Whether the folder holds the source of a bot in Rust, C, C++ or Java.
pub fn is_buildable(folder: &Path) -> bool {
    rust::is_crate(folder) || c::is_bot(folder) || java::is_bot(folder)
}

/// The folder itself if it is a bot's source, and otherwise those directly in it.
pub fn buildable_folders(folder: &Path) -> Vec<PathBuf> {
    let mut inside = entries(folder);
    // A C file among libraries does not make their folder one bot.
    let holds_library = inside.iter().any(|path| has_extension(path, &[LIBRARY]));
    if rust::is_crate(folder) || java::is_bot(folder) || !holds_library && c::is_bot(folder) {
        return vec![folder.into()];
    }
    inside.retain(|folder| is_buildable(folder));
    inside
}

/// Whether a compiler or cargo reads files of this kind.
pub fn is_source_file(path: &Path) -> bool {
    has_extension(path, SOURCE_FILES)
}

/// Where a folder's library goes.
pub fn library_of(folder: &Path) -> PathBuf {
    let mut path = match folder.file_name() {
        Some(name) => folder.with_file_name(name),
        None => folder.real_path().unwrap_or(folder.into()),
    };
    let is_java = java::is_bot(folder) && !rust::is_crate(folder);
    path.as_mut_os_string()
        .push(format!(".{}", if is_java { "jar" } else { LIBRARY }));
    path
}

/// A file of the library's source that was changed after the library was built, if there is one.
pub fn newer_source(library: &Path) -> Option<PathBuf> {
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    let (folder, built) = (library.with_extension(""), modified(library)?);
    if !is_buildable(&folder) {
        return None;
    }
    let (mut waiting, source) = (entries(&folder), folder.join("src"));
    while let Some(path) = waiting.pop() {
        // All under `src` counts, as data may be compiled in.
        let is_in_source = path.starts_with(&source);
        if is_real_folder(&path) {
            if !["target", "tests", "examples", "benches"]
                .iter()
                .any(|name| path.ends_with(name))
            {
                waiting.extend(entries(&path));
            }
        } else if (is_in_source || is_source_file(&path)) && modified(&path) > Some(built) {
            return Some(path);
        }
    }
    None
}

/// Builds bots with the user's own rights, and gives the library of each. One that fails does not
/// stop the others. The compilers write to this process's standard error.
pub fn build_all(folders: &[&Path], profile: Profile) -> Vec<Result<PathBuf>> {
    let built = compile_all(folders, profile, Start::InCrate).into_iter();
    let finish = |(built, folder): (Result<Vec<u8>>, &&Path)| install(&built?, folder);
    built.zip(folders).map(finish).collect()
}

/// The content of each bot's library, for a process that is in a build's sandbox.
pub fn compile_confined(folders: &[&Path], profile: Profile) -> Vec<Result<Vec<u8>>> {
    compile_all(folders, profile, Start::Confined)
}

fn compile_all(folders: &[&Path], profile: Profile, start: Start) -> Vec<Result<Vec<u8>>> {
    let is_crate: Vec<bool> = folders
        .iter()
        .map(|folder| rust::is_crate(folder))
        .collect();
    let crates = folders
        .iter()
        .zip(&is_crate)
        .filter(|(_, is_crate)| **is_crate);
    let crates: Vec<&Path> = crates.map(|(folder, _)| *folder).collect();
    let mut built_crates = rust::build_all(&crates, profile, start).into_iter();
    let finish = |(folder, is_crate): (&&Path, bool)| {
        let built = is_crate.then(|| built_crates.next()).flatten();
        built.unwrap_or_else(|| match java::is_bot(folder) {
            true => java::build(folder),
            false => c::build(folder, profile),
        })
    };
    folders.iter().zip(is_crate).map(finish).collect()
}

/// Puts what was built from a folder beside it, and gives that library.
pub fn install(built: &[u8], folder: &Path) -> Result<PathBuf> {
    let library = library_of(folder);
    replace(built, &library).with_context(|| format!("cannot write {}", library.display()))?;
    Ok(library)
}

/// Replaces the library in one step, and only if it differs, as a run may be using it.
fn replace(built: &[u8], library: &Path) -> io::Result<()> {
    if fs::read(library).is_ok_and(|old| old == built) {
        // Its time shows that it is not stale. Only its owner may set that.
        let _ = arena_os::touch(library);
        return Ok(());
    }
    let mut unfinished = arena_os::draft_in(library.parent().unwrap_or(Path::new(".")), 0o666)?;
    unfinished.write_all(built)?;
    arena_os::put_in_place(unfinished, library)
}
