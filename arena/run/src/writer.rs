//! Appends games to a run's files.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use arena_core::files::{FAULTS, GAMES, RECORD};
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;

use crate::folder::read_if_any;
use crate::rows::RowFormat;
use crate::{FaultRow, Folder, Recovery, Run, faults, moves_file};

const BUFFER_BYTES: usize = 1 << 16;

struct Appender {
    path: PathBuf,
    file: File,
    buffer: Vec<u8>,
}

impl Appender {
    /// Keeps the first `sound_bytes` of the file, and gives an empty one its header.
    fn open(path: PathBuf, sound_bytes: u64, header: &[u8]) -> Result<Self> {
        let open = || {
            let mut file = File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(&path)?;
            if file.metadata()?.len() != sound_bytes {
                file.set_len(sound_bytes)?;
            }
            file.seek(SeekFrom::End(0)).map(|_| file)
        };
        let file = open().with_context(|| format!("cannot write {}", path.display()))?;
        let buffer = if sound_bytes == 0 {
            header.to_vec()
        } else {
            Vec::new()
        };
        Ok(Self { path, file, buffer })
    }

    fn flush(&mut self) -> Result<()> {
        let written = self.file.write_all(&self.buffer);
        self.buffer.clear();
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// After an error it must not be used again: a file may end in a torn row, which recovery mends.
pub struct Writer {
    faults: Appender,
    moves: Appender,
    rows: Appender,
    format: RowFormat,
    encoded: Vec<u8>,
}

impl Writer {
    /// Cuts the files back to what `recovery` found sound, and writes the rows that they lack.
    /// Whatever that drops, beyond a torn write, is first kept in a backup.
    pub fn open(folder: &Folder, run: &Run, recovery: &Recovery) -> Result<Self> {
        let mut faults = faults::HEADER.as_bytes().to_vec();
        recovery
            .faults
            .iter()
            .for_each(|fault| fault.put(&mut faults));
        let stored = read_if_any(&folder.path().join(FAULTS))?.unwrap_or_default();
        if recovery.drops_results {
            folder.back_up_damaged()?;
        } else if !stored.starts_with(&faults) && !faults.starts_with(&stored) {
            folder.back_up_edited(FAULTS)?;
        }
        folder.replace(FAULTS, &faults)?;

        let (format, path) = (RowFormat::new(&run.manifest), folder.path());
        let mut writer = Self {
            faults: Appender::open(path.join(FAULTS), faults.len() as u64, b"")?,
            rows: Appender::open(
                path.join(GAMES),
                recovery.row_bytes,
                format.header().as_bytes(),
            )?,
            moves: Appender::open(path.join(RECORD), recovery.record_bytes, moves_file::HEADER)?,
            format,
            encoded: Vec::new(),
        };
        if recovery.rows < recovery.games {
            let (mut games, mut count) = (run.games()?, 0);
            while let Some((scheduled, record)) = games.read()? {
                count += 1;
                if count > recovery.rows {
                    writer.add_row(scheduled, record)?;
                }
            }
        }
        writer.flush()?;
        Ok(writer)
    }

    /// A game's faults go in before the game.
    pub fn add_fault(&mut self, fault: &FaultRow) {
        fault.put(&mut self.faults.buffer);
    }

    pub fn add_game(&mut self, scheduled: &ScheduledGame, record: &GameRecord) -> Result<()> {
        self.encoded.clear();
        record.encode(&mut self.encoded);
        moves_file::put_frame(&mut self.moves.buffer, &self.encoded);
        self.add_row(scheduled, record)
    }

    fn add_row(&mut self, scheduled: &ScheduledGame, record: &GameRecord) -> Result<()> {
        self.format
            .put_row(&mut self.rows.buffer, scheduled, record);
        if self.rows.buffer.len() < BUFFER_BYTES {
            Ok(())
        } else {
            self.flush()
        }
    }

    /// In an order that leaves no recorded game without its faults, and no row without its record.
    pub fn flush(&mut self) -> Result<()> {
        self.faults.flush()?;
        self.moves.flush()?;
        self.rows.flush()
    }
}
