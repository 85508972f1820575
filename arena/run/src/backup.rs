//! Keeps a copy of whatever the arena replaces in a run's folder and cannot make again.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use arena_core::files::{FAULTS, GAMES, MANIFEST, PAIRINGS, RECORD, STANDINGS};

use crate::Folder;

/// It has a numbered folder for each time that something was kept.
const BACKUP: &str = "backup";
/// The checksum of each table as the arena last wrote it, by which an edit is noticed.
const CHECKSUMS: &str = ".checksums.json";
/// What a run's results are kept in. With these, a backup is itself a run's folder.
const RESULT_FILES: [&str; 6] = [MANIFEST, RECORD, GAMES, FAULTS, STANDINGS, PAIRINGS];

impl Folder {
    /// Copies those of the files that exist into a new folder, and gives its path.
    fn copy_to_backup(&self, names: &[&str]) -> Result<PathBuf> {
        let numbered = |number: u64| self.path().join(BACKUP).join(number.to_string());
        let free = (1..).map(numbered).find(|folder| !folder.exists());
        let backup = free.expect("there is no end to the numbers");
        let copy = || -> io::Result<()> {
            fs::create_dir_all(&backup)?;
            for name in names.iter().filter(|name| self.path().join(name).exists()) {
                fs::copy(self.path().join(name), backup.join(name))?;
                arena_os::sync(&backup.join(name))?;
            }
            Ok(())
        };
        copy().with_context(|| format!("cannot keep a copy in {}", backup.display()))?;
        Ok(backup)
    }

    /// For a file that someone has edited, and that is about to be written anew.
    pub(crate) fn back_up_edited(&self, name: &str) -> Result<()> {
        let copy = self.copy_to_backup(&[name])?.join(name);
        self.warn(format!(
            "{name} was changed by another program, and is written anew; that version is now {}",
            copy.display()
        ));
        Ok(())
    }

    /// For a run that is about to lose games.
    pub(crate) fn back_up_damaged(&self) -> Result<()> {
        let backup = self.copy_to_backup(&RESULT_FILES)?;
        self.warn(format!(
            "{RECORD} is damaged, so the run goes on from its last sound game; the results as they were are in {}",
            backup.display()
        ));
        Ok(())
    }

    /// Lets `write` write the run's games from the start. The old ones are kept in a backup,
    /// unless the new ones begin with them.
    pub fn rewrite<T>(&self, write: impl FnOnce() -> Result<T>) -> Result<T> {
        let games = [RECORD, GAMES, FAULTS];
        if !games.iter().any(|name| self.path().join(name).exists()) {
            return write();
        }
        let backup = self.copy_to_backup(&RESULT_FILES)?;
        for name in games.iter().filter(|name| backup.join(name).exists()) {
            fs::remove_file(self.path().join(name))?;
        }
        let written = write();
        let is_redundant = |name: &&str| {
            let old = backup.join(name);
            !old.exists() || starts_with(&self.path().join(name), &old).unwrap_or(false)
        };
        if games.iter().all(is_redundant) {
            fs::remove_dir_all(&backup)?;
            // This fails, rightly, if there are other backups.
            let _ = fs::remove_dir(self.path().join(BACKUP));
        } else {
            self.warn(format!(
                "the folder held other results, which are now in {}",
                backup.display()
            ));
        }
        written
    }

    /// Replaces a CSV file that the arena works out anew each time.
    pub(crate) fn replace_table(&self, name: &str, content: &[u8]) -> Result<()> {
        let stored = fs::read(self.path().join(CHECKSUMS)).unwrap_or_default();
        let mut checksums: BTreeMap<String, u32> =
            serde_json::from_slice(&stored).unwrap_or_default();
        let old = fs::read(self.path().join(name)).unwrap_or_default();
        let is_ours = match checksums.get(name) {
            Some(&checksum) => checksum == crc32fast::hash(&old),
            // With no checksum, a table that begins with our first columns is taken for ours.
            None => content.starts_with(old.split(|&byte| byte == b'\n').next().unwrap_or(&[])),
        };
        if !is_ours && !content.starts_with(&old) {
            self.back_up_edited(name)?;
        }
        self.replace(name, content)?;
        checksums.insert(name.to_owned(), crc32fast::hash(content));
        self.replace(CHECKSUMS, &serde_json::to_vec(&checksums)?)
    }
}

/// Whether one file begins with all of another.
fn starts_with(file: &Path, start: &Path) -> io::Result<bool> {
    let open = |path| File::open(path).map(BufReader::new);
    let (mut file, mut start) = (open(file)?, open(start)?);
    loop {
        let (have, wanted) = (file.fill_buf()?, start.fill_buf()?);
        let count = have.len().min(wanted.len());
        if count == 0 || have[..count] != wanted[..count] {
            return Ok(wanted.is_empty());
        }
        file.consume(count);
        start.consume(count);
    }
}
