//! Folders for what came in an archive or as loose files. Each is named for its content, so the same
//! files are unpacked once, and a run finds them again at the same path.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use arena_os as os;

use crate::archive::{UnpackError, ZipLimits, check_archive_size, unpack_archive};

/// A library is built beside its source, and a bot may read the weights beside it. So the files
/// are one level down, where they have no neighbour.
const FILES: &str = "files";

#[derive(Clone, Copy)]
pub struct Scratch<'a> {
    pub folder: &'a Path,
    /// For one bot's zip.
    pub limits: ZipLimits,
}

impl Scratch<'_> {
    pub fn unpack(self, archive: &Path, limits: ZipLimits) -> Result<PathBuf, UnpackError> {
        check_archive_size(fs::metadata(archive)?.len(), limits)?;
        let mut hasher = blake3::Hasher::new();
        // The number changes with the way in which archives are unpacked.
        hasher.update(format!("2 {limits:?}").as_bytes());
        hasher.update_reader(File::open(archive)?)?;
        self.folder_for(hasher, |into| unpack_archive(archive, into, limits))
    }

    /// A folder with a copy of each file, under the relative path that is given with it.
    pub fn collect(self, files: &[(PathBuf, PathBuf)]) -> Result<PathBuf, UnpackError> {
        let mut hasher = blake3::Hasher::new();
        for (file, name) in files {
            hasher.update(format!("{name:?} {}\n", fs::metadata(file)?.len()).as_bytes());
            hasher.update_reader(File::open(file)?)?;
        }
        self.folder_for(hasher, |into| {
            fs::create_dir(into)?;
            for (file, name) in files {
                let copy = into.join(name);
                fs::create_dir_all(copy.parent().unwrap_or(into))?;
                fs::copy(file, copy)?;
            }
            Ok(())
        })
    }

    /// Fills the folder unless it is there. It appears whole or not at all.
    fn folder_for(
        self,
        content: blake3::Hasher,
        fill: impl FnOnce(&Path) -> Result<(), UnpackError>,
    ) -> Result<PathBuf, UnpackError> {
        let home = self.folder.join(&content.finalize().to_hex()[..32]);
        if !home.join(FILES).is_dir() {
            os::create_private_folder(&home)?;
            let unfinished = tempfile::tempdir_in(self.folder)?;
            fill(&unfinished.path().join(FILES))?;
            match fs::rename(unfinished.path().join(FILES), home.join(FILES)) {
                // Another arena was quicker.
                Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty => {}
                renamed => renamed?,
            }
        }
        Ok(home.join(FILES))
    }
}
