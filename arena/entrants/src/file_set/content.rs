//! The hash of one file. That of a large file is remembered, so that weights are read once.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use arena_os::Stamp;

use crate::files::{cache_folder, write_private};

/// A smaller file is hashed as quickly as its hash is looked up.
const REMEMBERED_FROM_BYTES: u64 = 256 << 10;

#[derive(Clone, Copy, Debug)]
pub struct Content {
    pub hash: blake3::Hash,
    /// From before the file was read, so that a write during the reading shows later.
    pub stamp: Stamp,
}

impl Content {
    pub fn of(path: &Path) -> io::Result<Self> {
        let (stamp, file) = (Stamp::of(path)?, File::open(path)?);
        let note = note_for(path).filter(|_| stamp.bytes >= REMEMBERED_FROM_BYTES);
        let heading = format!("1 {stamp:?} ");
        let remembered = note.as_ref().and_then(|note| {
            let text = fs::read_to_string(note).ok()?;
            blake3::Hash::from_hex(text.strip_prefix(&heading)?).ok()
        });
        if let Some(hash) = remembered {
            return Ok(Self { hash, stamp });
        }
        let is_settled = stamp.is_settled();
        let hash = blake3::Hasher::new().update_reader(file)?.finalize();
        if let Some(note) = note.filter(|_| is_settled) {
            // Without the note, the file is only hashed again.
            let _ = write_private(&note, format!("{heading}{hash}").as_bytes());
        }
        Ok(Self { hash, stamp })
    }

    /// Whether the file still has this content. A new stamp is taken over if it does.
    pub fn is_still_in(&mut self, path: &Path) -> bool {
        if Stamp::of(path).is_ok_and(|stamp| stamp == self.stamp) {
            return true;
        }
        let now = Self::of(path).ok().filter(|now| now.hash == self.hash);
        now.map(|now| *self = now).is_some()
    }
}

fn note_for(path: &Path) -> Option<PathBuf> {
    let name = blake3::hash(path.as_os_str().as_encoded_bytes()).to_hex();
    Some(cache_folder()?.join("hashes").join(&name[..32]))
}
