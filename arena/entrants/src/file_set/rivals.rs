//! The other entrants of a command, whose files are no bot's but their own.

use std::path::{Path, PathBuf};

use crate::files::resolved;

/// Where all the entrants of one command are: their files, or the folders that they were entered as.
#[derive(Default)]
pub struct Rivals(pub(super) Vec<PathBuf>);

impl Rivals {
    pub fn add(&mut self, place: &Path) {
        self.0.push(resolved(place));
    }

    /// Whether an entrant other than `own` lies in the folder.
    pub fn has_any_under(&self, folder: &Path, own: &Path) -> bool {
        let mut others = self.0.iter().filter(|place| !own.starts_with(place));
        others.any(|place| place.starts_with(folder))
    }
}
