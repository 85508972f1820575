//! The builds of games that this user has named. A game's code runs with the user's own rights, and
//! a run's folder may be another person's, so only these are loaded on a run's word.

use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use crate::file::{GameFile, LoadError};

/// The hashes that this process has been given, which count even where nothing can be written.
static NAMED: Mutex<Vec<String>> = Mutex::new(Vec::new());

impl GameFile {
    /// An empty file, whose name is the hash.
    fn trust_marker(&self) -> Option<PathBuf> {
        let hash = blake3::Hash::from_hex(self.hash.strip_prefix("blake3:")?).ok()?;
        let folder = solver::data_folder().ok()?.join("named-games");
        Some(folder.join(hash.to_string()))
    }

    pub(crate) fn trust(&self) {
        let mut named = NAMED.lock().unwrap_or_else(PoisonError::into_inner);
        if named.contains(&self.hash) {
            return;
        }
        named.push(self.hash.clone());
        // If this fails, a later command asks for `--game`.
        if let Some(marker) = self.trust_marker() {
            let folder = marker.parent().map_or(Ok(()), fs::create_dir_all);
            let _ = folder.and_then(|()| fs::write(marker, ""));
        }
    }

    /// Fails unless the user has named this very build before.
    pub fn ensure_trusted(&self) -> Result<(), LoadError> {
        let named = NAMED.lock().unwrap_or_else(PoisonError::into_inner);
        if named.contains(&self.hash) || self.trust_marker().is_some_and(|file| file.exists()) {
            return Ok(());
        }
        let cause = "the run names it, but you never have, and its code would run with all your \
                     rights; if you trust it, name it once with --game";
        Err(LoadError {
            path: self.path.clone(),
            cause: cause.to_owned(),
        })
    }
}
