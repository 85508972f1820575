//! The table while it is being solved.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::UrTable;
use crate::format::{self, VALUE_BYTES};
use crate::layout::{Layout, Stage};

/// The values of the finished layers, in a file with no name: they take none of the process's
/// memory, and a solver that is killed leaves nothing behind.
pub struct Store<'a> {
    pub layout: &'a Layout,
    file: Mutex<File>,
}

impl<'a> Store<'a> {
    pub fn new(folder: &Path, layout: &'a Layout) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let file = Mutex::new(tempfile::tempfile_in(folder)?);
        Ok(Self { layout, file })
    }

    pub fn read(&self, layer: [Stage; 2]) -> io::Result<Vec<u8>> {
        let mut values = vec![0; self.layout.layer_size(layer) * VALUE_BYTES];
        self.file_at(self.offset(layer))?.read_exact(&mut values)?;
        Ok(values)
    }

    pub fn write(&self, layer: [Stage; 2], values: &[u8]) -> io::Result<()> {
        self.file_at(self.offset(layer))?.write_all(values)
    }

    fn file_at(&self, offset: u64) -> io::Result<MutexGuard<'_, File>> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset)).map(|_| file)
    }

    fn offset(&self, layer: [Stage; 2]) -> u64 {
        (self.layout.layer_start(layer) * VALUE_BYTES) as u64
    }

    /// Writes the finished table, and only then gives it its name.
    pub fn publish(self, folder: &Path) -> io::Result<()> {
        // Made so, it can be read by others like any new file.
        let mut table = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let header = format::header(self.layout.pieces());
        let (_, checksum) = format::copy(header.chain(&*self.file_at(0)?), &mut table)?;
        table.write_all(&checksum)?;
        table.as_file().sync_all()?;
        table.persist(UrTable::path(folder, self.layout.pieces()))?;
        Ok(())
    }
}
