//! Reads a stored run, finished or not.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::folder::{FAULTS, MANIFEST, RECORD, THINKING, read_if_any, read_manifest};
use super::record::RecordReader;
use super::{Entry, FaultRow, Manifest, Placing, Table, faults};
use crate::referee::Thinking;

/// A file's bytes, which are none if there is no such file.
pub(super) fn open_or_empty(path: &Path) -> io::Result<Box<dyn BufRead>> {
    match File::open(path) {
        Ok(file) => Ok(Box::new(BufReader::with_capacity(1 << 16, file))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Box::new(io::empty())),
        Err(error) => Err(error),
    }
}

pub struct Run {
    pub path: PathBuf,
    pub manifest: Manifest,
}

impl Run {
    pub fn open(path: &Path) -> Result<Self> {
        let manifest = read_manifest(path)?.with_context(|| {
            format!(
                "{} is not a run's folder: it has no {MANIFEST}",
                path.display()
            )
        })?;
        let path = path.into();
        Ok(Self { path, manifest })
    }

    /// The games in the record, in order.
    pub fn games(&self) -> Result<Games<'_>> {
        let path = self.path.join(RECORD);
        let seats = self.manifest.settings.seats;
        let record = open_or_empty(&path).and_then(|file| RecordReader::new(file, seats));
        Ok(Games {
            record: record.with_context(|| format!("cannot read {}", path.display()))?,
            tables: &self.manifest.tables,
            read_of_table: 0,
            placing: Placing::default(),
            entry: Entry::default(),
        })
    }

    pub fn faults(&self) -> Result<Vec<FaultRow>> {
        let path = self.path.join(FAULTS);
        faults::parse(&read_if_any(&path)?.unwrap_or_default())
            .with_context(|| format!("cannot read {}; restore it or move it away", path.display()))
    }

    /// By bot's name. Think times that are lost leave the results whole, so they read as none.
    pub fn thinking(&self) -> BTreeMap<String, Thinking> {
        let json = read_if_any(&self.path.join(THINKING)).ok().flatten();
        serde_json::from_slice(&json.unwrap_or_default()).unwrap_or_default()
    }
}

pub struct Games<'a> {
    record: RecordReader<Box<dyn BufRead>>,
    /// Those that are not yet read to their end.
    tables: &'a [Table],
    read_of_table: u64,
    placing: Placing,
    entry: Entry,
}

impl Games<'_> {
    /// The next game, or `None` where the sound part of the record ends.
    pub fn read(&mut self) -> Result<Option<(&Placing, &Entry)>> {
        let Some(table) = self.tables.first() else {
            return Ok(None);
        };
        if !self
            .record
            .read(&mut self.entry)
            .context("cannot read the record of moves")?
        {
            self.tables = &[];
            return Ok(None);
        }
        table.place(table.games.start + self.read_of_table, &mut self.placing);
        self.read_of_table += 1;
        if self.read_of_table == table.len() {
            (self.tables, self.read_of_table) = (&self.tables[1..], 0);
        }
        Ok(Some((&self.placing, &self.entry)))
    }

    pub(super) fn sound_bytes(&self) -> u64 {
        self.record.sound_bytes()
    }
}
