//! Reads a stored run, finished or not.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use arena_core::files::{FAULTS, MANIFEST, RECORD, THINKING};
use arena_core::limits::ThinkTime;
use arena_core::plan::{Block, ScheduledGame};
use arena_core::record::GameRecord;

use crate::fault_check::FaultCheck;
use crate::folder::{read_if_any, read_manifest};
use crate::moves_file::MovesReader;
use crate::{FaultRow, Manifest, faults_reader};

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
        let path = &arena_os::follow_links(path);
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
        let moves = open_or_empty(&path).and_then(|file| MovesReader::new(file, seats));
        Ok(Games {
            moves: moves.with_context(|| format!("cannot read {}", path.display()))?,
            blocks: &self.manifest.blocks,
            read_of_block: 0,
            scheduled: ScheduledGame::default(),
            record: GameRecord::default(),
        })
    }

    /// The rows of `faults.csv`, in the order of their games. They are all the run's faults if a
    /// [`Writer`](crate::Writer) has just had the folder.
    pub fn listed_faults(&self) -> Result<Vec<FaultRow>> {
        let path = self.path.join(FAULTS);
        faults_reader::parse(&read_if_any(&path)?.unwrap_or_default()).with_context(|| {
            format!(
                "cannot read {}; mend it, or move it away, which loses only the faults' messages",
                path.display()
            )
        })
    }

    /// The rows of `faults.csv`, and one for each forfeit in the record that it lacks.
    pub fn faults(&self) -> Result<Vec<FaultRow>> {
        let mut check = FaultCheck::new(&self.manifest, self.listed_faults()?);
        // What cannot be read of the record is reported to those who ask for its games.
        if let Ok(mut games) = self.games() {
            while let Ok(Some((scheduled, record))) = games.read() {
                check.add(scheduled, record);
            }
        }
        Ok(check.into_all_rows())
    }

    /// By bot's name. Think times that are lost leave the results whole, so they read as none.
    pub fn thinking(&self) -> BTreeMap<String, ThinkTime> {
        let json = read_if_any(&self.path.join(THINKING)).ok().flatten();
        serde_json::from_slice(&json.unwrap_or_default()).unwrap_or_default()
    }
}

pub struct Games<'a> {
    moves: MovesReader<Box<dyn BufRead>>,
    /// Those that are not yet read to their end.
    blocks: &'a [Block],
    read_of_block: u64,
    scheduled: ScheduledGame,
    record: GameRecord,
}

impl Games<'_> {
    /// The next game, or `None` where the sound part of the record ends.
    pub fn read(&mut self) -> Result<Option<(&ScheduledGame, &GameRecord)>> {
        let Some(block) = self.blocks.first() else {
            return Ok(None);
        };
        if !self
            .moves
            .read(&mut self.record)
            .context("cannot read the record of moves")?
        {
            self.blocks = &[];
            return Ok(None);
        }
        block.place(block.games.start + self.read_of_block, &mut self.scheduled);
        self.read_of_block += 1;
        if self.read_of_block == block.len() {
            (self.blocks, self.read_of_block) = (&self.blocks[1..], 0);
        }
        Ok(Some((&self.scheduled, &self.record)))
    }

    pub(super) fn ends_in_torn_frame(&self) -> bool {
        self.moves.is_torn()
    }

    pub(super) fn sound_bytes(&self) -> u64 {
        self.moves.sound_bytes()
    }
}
