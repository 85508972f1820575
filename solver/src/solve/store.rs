//! The table while it is being solved.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::Path;

use crate::UrTable;
use crate::format::{self, VALUE_BYTES};
use crate::layout::{Layout, Stage};

/// The values of the finished layers, in a file with no name: they take none of the process's
/// memory, and a solver that is killed leaves nothing behind.
pub struct Store<'a> {
    pub layout: &'a Layout,
    file: File,
}

impl<'a> Store<'a> {
    pub fn new(folder: &Path, layout: &'a Layout) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let file = tempfile::tempfile_in(folder)?;
        Ok(Self { layout, file })
    }

    pub fn read(&self, layer: [Stage; 2]) -> io::Result<Vec<u8>> {
        let mut values = vec![0; self.layout.layer_size(layer) * VALUE_BYTES];
        self.file.read_exact_at(&mut values, self.offset(layer))?;
        Ok(values)
    }

    pub fn write(&self, layer: [Stage; 2], values: &[u8]) -> io::Result<()> {
        self.file.write_all_at(values, self.offset(layer))
    }

    fn offset(&self, layer: [Stage; 2]) -> u64 {
        (self.layout.layer_start(layer) * VALUE_BYTES) as u64
    }

    /// Writes the finished table, and only then gives it its name.
    pub fn publish(self, folder: &Path) -> io::Result<()> {
        let mut table = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        let header = format::header(self.layout.pieces());
        let (_, checksum) = format::copy(header.chain(self.file), &mut table)?;
        table.write_all(&checksum)?;
        table.as_file().sync_all()?;
        table.persist(UrTable::path(folder, self.layout.pieces()))?;
        Ok(())
    }
}
