//! A private temporary folder on disk, for a build, or for a seat that cannot have one in memory.
//!
//! What is in it is a stranger's work: it may be nested without end, or made unreadable. So nothing
//! here recurses, and the sandbox lets no link be made there.

use std::fs;
use std::io;
use std::path::{self, Path, PathBuf};

use arena_os::MAX_TEMP_FILES;

const OWNER_ONLY: u32 = 0o700;

/// Removed, with all that is in it, when this is dropped.
pub struct TempFolder {
    path: PathBuf,
    is_lasting: bool,
}

impl TempFolder {
    pub fn new() -> io::Result<Self> {
        // The dot hides it from a bot that is kept in the system's temporary folder.
        let mut builder = tempfile::Builder::new();
        arena_os::make_private(builder.prefix(".arena-"));
        let folder = builder.tempdir()?;
        Ok(Self {
            path: path::absolute(folder.keep())?,
            is_lasting: false,
        })
    }

    /// One at this path that stays, so that the next build of the same source finds its files.
    pub fn lasting(path: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(&path)?;
        arena_os::set_mode(&path, OWNER_ONLY)?;
        Ok(Self {
            path,
            is_lasting: true,
        })
    }

    /// Removes a folder that a stranger has written in.
    pub fn remove(folder: &Path) {
        let _ = fs::remove_file(folder);
        remove(folder);
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The bytes that it takes on disk. `None` if it has too many files, or cannot all be read.
    pub fn size(&self) -> Option<u64> {
        let (mut waiting, mut bytes, mut count) = (vec![self.path.clone()], 0, 0);
        let is_gone = |error: &io::Error| error.kind() == io::ErrorKind::NotFound;
        while let Some(folder) = waiting.pop() {
            let entries = match fs::read_dir(folder) {
                Err(error) if is_gone(&error) => continue,
                entries => entries.ok()?,
            };
            for entry in entries.flatten() {
                let file = match entry.metadata() {
                    Err(error) if is_gone(&error) => continue,
                    file => file.ok()?,
                };
                bytes += arena_os::bytes_on_disk(&file);
                count += 1;
                if count > MAX_TEMP_FILES {
                    return None;
                }
                if file.is_dir() {
                    waiting.push(entry.path());
                }
            }
        }
        Some(bytes)
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        if !self.is_lasting {
            remove(&self.path);
        }
    }
}

/// Removes as much as it can. Each inner folder is first moved to the top, so that paths stay short.
pub fn remove(top: &Path) {
    let (mut waiting, mut names) = (vec![top.to_owned()], 0u64..);
    while let Some(folder) = waiting.pop() {
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        for entry in entries.collect::<Vec<_>>() {
            let mut path = entry.path();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                let _ = fs::remove_file(path);
                continue;
            }
            let _ = arena_os::set_mode(&path, OWNER_ONLY);
            if folder != top {
                let mut places = names.by_ref().map(|name| top.join(name.to_string()));
                let place = places.find(|place| !place.exists());
                path = place
                    .filter(|to| fs::rename(&path, to).is_ok())
                    .unwrap_or(path);
            }
            waiting.push(path);
        }
        let _ = fs::remove_dir(folder);
    }
    let _ = fs::remove_dir(top);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_nested_past_the_longest_path_has_no_size_and_is_still_removed() {
        let folder = TempFolder::new().unwrap();
        let top = folder.path().to_owned();
        fs::create_dir(top.join("0")).unwrap();
        fs::write(top.join("0/file"), [1; 5000]).unwrap();
        assert!(folder.size().unwrap() >= 5000);
        for _ in 0..100 {
            fs::create_dir(top.join("outer")).unwrap();
            fs::rename(top.join("0"), top.join("outer").join("x".repeat(100))).unwrap();
            fs::rename(top.join("outer"), top.join("0")).unwrap();
        }
        assert_eq!(folder.size(), None);
        drop(folder);
        assert!(!top.exists());
    }
}
