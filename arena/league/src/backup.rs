//! A copy of a league that is itself a league, made while it is served.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use arena_os::RealPath;

use crate::files;
use crate::league::{DATABASE, WORK, open_store};

/// Copies a league to a new folder, which appears only once it is whole.
pub fn backup(folder: &Path, copy: &Path) -> Result<()> {
    let store = open_store(folder)?;
    let (copy, folder) = (std::path::absolute(copy)?, folder.real_path()?);
    ensure!(
        copy.symlink_metadata().is_err(),
        "{} exists; name a new folder",
        copy.display()
    );
    let parent = copy.parent().unwrap_or(&copy);
    let context = || format!("cannot write {}", copy.display());
    let nearest = parent.ancestors().find_map(|path| path.real_path().ok());
    ensure!(
        !nearest.is_some_and(|path| path.starts_with(&folder)),
        "a backup cannot go inside the league's own folder"
    );
    fs::create_dir_all(parent).with_context(context)?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(".unfinished-backup-");
    arena_os::make_private(&mut builder);
    let unfinished = builder.tempdir_in(parent).with_context(context)?;

    // The database goes first. Every file that it names was whole by then. A run that began later
    // is copied too, and is cleared away when its folder's name is next given out.
    let database = unfinished.path().join(DATABASE);
    store.copy_to(&database).with_context(context)?;
    for entry in fs::read_dir(&folder)? {
        let name = entry?.file_name();
        if name != WORK && !name.as_encoded_bytes().starts_with(DATABASE.as_bytes()) {
            let from = folder.join(&name);
            copy_tree(&from, &unfinished.path().join(&name))
                .with_context(|| format!("cannot copy {}", from.display()))?;
        }
    }
    files::sync_tree(unfinished.path()).with_context(context)?;
    fs::rename(unfinished.keep(), &copy).with_context(context)?;
    Ok(arena_os::sync(parent)?)
}

/// What vanishes meanwhile is passed over: it belonged to a check or a round that was not finished.
fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    let copy = || {
        let kind = from.symlink_metadata()?.file_type();
        if kind.is_symlink() {
            arena_os::link(fs::read_link(from)?, to)?;
        } else if kind.is_file() {
            fs::copy(from, to)?;
        } else if kind.is_dir() {
            fs::create_dir(to)?;
            for entry in fs::read_dir(from)? {
                let name = entry?.file_name();
                copy_tree(&from.join(&name), &to.join(&name))?;
            }
        }
        io::Result::Ok(())
    };
    match copy() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        copied => copied,
    }
}
