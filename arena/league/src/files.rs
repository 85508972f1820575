//! Writing files so that they survive a loss of power, locking them, and packing folders.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use arena_os::sync;
use zip::write::SimpleFileOptions;

/// Puts a folder with all that it holds, and its own name, on the disk.
pub(crate) fn sync_tree(folder: &Path) -> io::Result<()> {
    fn sync_entries(folder: &Path) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let kind = entry.file_type()?;
            if kind.is_dir() {
                sync_entries(&entry.path())?;
            } else if kind.is_file() {
                sync(&entry.path())?;
            }
        }
        sync(folder)
    }
    sync_entries(folder)?;
    sync(&folder.join(".."))
}

/// Removes a folder with all that it holds. It is no error if there is none.
pub fn remove_folder_if_any(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

/// Locks a file against other threads and processes until it is dropped, unless one holds it.
pub(crate) fn try_lock(path: &Path) -> io::Result<Option<File>> {
    let file = arena_os::open_lock(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// The files of a bot's folder, in order, without hidden ones, caches, runs and virtual environments.
fn bot_files(folder: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    let entries = fs::read_dir(folder)?.map(|entry| entry.map(|entry| entry.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let marks = ["CACHEDIR.TAG", "pyvenv.cfg", "run.json"];
        if name.starts_with(b".") || name == b"__pycache__" {
            continue;
        }
        if path.is_symlink() {
            // In a student's folder, it could lead to any file of the staff's.
            let name = String::from_utf8_lossy(name);
            return Err(io::Error::other(format!(
                "{name} is a link; put the file itself there"
            )));
        }
        if path.is_file() {
            found.push(path);
        } else if path.is_dir() && !marks.iter().any(|mark| path.join(mark).exists()) {
            bot_files(&path, found)?;
        }
    }
    Ok(())
}

/// Every file under a folder, in order, but for what systems and interpreters leave behind.
pub(crate) fn authored_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    const LEFT_BEHIND: [&str; 6] = [
        ".DS_Store",
        ".git",
        "__MACOSX",
        "__pycache__",
        "Thumbs.db",
        "desktop.ini",
    ];
    let (mut found, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            match entry.file_type()?.is_dir() {
                _ if LEFT_BEHIND.iter().any(|name| entry.file_name() == *name) => {}
                true => folders.push(entry.path()),
                false => found.push(entry.path()),
            }
        }
    }
    found.sort();
    Ok(found)
}

/// The same for the same unpacked files, whatever a lone file is called.
pub(crate) fn content_hash(folder: &Path) -> Result<String> {
    let files = authored_files(folder)?;
    let mut listing = String::new();
    for file in &files {
        let name = (files.len() > 1).then_some(file.strip_prefix(folder)?);
        listing += &format!("{name:?} {}\n", crate::secret::hash_file(file)?);
    }
    Ok(crate::secret::hash(&listing))
}

/// Writes a bot's folder as a zip, with `prefix` before each path. Equal files give equal bytes.
pub fn zip_folder(folder: &Path, prefix: &str, out: impl Write + Seek) -> Result<()> {
    let mut files = Vec::new();
    bot_files(folder, &mut files)?;
    let mut archive = zip::ZipWriter::new(out);
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for file in files {
        let name = arena_os::with_slashes(file.strip_prefix(folder)?);
        archive.start_file(format!("{prefix}{name}"), options)?;
        io::copy(&mut File::open(&file)?, &mut archive)?;
    }
    archive.finish()?;
    Ok(())
}
