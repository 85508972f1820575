//! Finds how far an interrupted run got, without touching it.

use std::fs;
use std::io::{BufRead, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use arena_core::files::{GAMES, RECORD};
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;

use crate::fault_check::FaultCheck;
use crate::reader::open_or_empty;
use crate::rows::RowFormat;
use crate::{FaultRow, Run};

/// What follows the last sound game is taken for a torn write only up to this size.
const MAX_TORN_BYTES: u64 = 4096;
/// Far above the longest row that the arena writes.
const MAX_ROW_BYTES: u64 = 1 << 20;

/// The sound part of a run's files.
#[derive(Default)]
pub struct Recovery {
    /// How many games the record holds.
    pub games: u64,
    /// How many rows of `games.csv` the record has lost.
    pub rows_beyond_record: u64,
    /// Of the recorded games, with a row for every forfeit.
    pub faults: Vec<FaultRow>,
    /// Whether going on drops more than a write that was cut short.
    pub(crate) drops_results: bool,
    pub(crate) record_bytes: u64,
    /// How many of the recorded games have their row, and the bytes up to there.
    pub(crate) rows: u64,
    pub(crate) row_bytes: u64,
}

/// Reads `games.csv` beside the lines that it should have.
struct Rows {
    path: PathBuf,
    file: Box<dyn BufRead>,
    line: Vec<u8>,
    sound_lines: u64,
    sound_bytes: u64,
    has_ended: bool,
}

impl Rows {
    fn read_line(&mut self) -> Result<bool> {
        self.line.clear();
        let read = (&mut self.file)
            .take(MAX_ROW_BYTES)
            .read_until(b'\n', &mut self.line);
        Ok(read.with_context(|| format!("cannot read {}", self.path.display()))? > 0)
    }

    /// The file must have this line next, or end before or within it.
    fn expect(&mut self, wanted: &[u8]) -> Result<()> {
        self.read_line()?;
        if self.line == wanted {
            self.sound_lines += 1;
            self.sound_bytes += wanted.len() as u64;
            return Ok(());
        }
        // A power cut can leave zeros.
        let written = self.line.iter().rposition(|&byte| byte != 0);
        ensure!(
            wanted.starts_with(&self.line[..written.map_or(0, |last| last + 1)]),
            "line {} of {} differs from the record of moves; move the file away, and it will be written again",
            self.sound_lines + 1,
            self.path.display()
        );
        self.has_ended = true;
        Ok(())
    }
}

/// Shows `visit` every recorded game, and checks `games.csv` and `faults.csv` against them.
pub fn recover(run: &Run, mut visit: impl FnMut(&ScheduledGame, &GameRecord)) -> Result<Recovery> {
    let path = run.path.join(GAMES);
    let mut rows = Rows {
        file: open_or_empty(&path).with_context(|| format!("cannot read {}", path.display()))?,
        path,
        line: Vec::new(),
        sound_lines: 0,
        sound_bytes: 0,
        has_ended: false,
    };
    let format = RowFormat::new(&run.manifest);
    rows.expect(format.header().as_bytes())?;

    let (mut found, mut games, mut row) = (Recovery::default(), run.games()?, Vec::new());
    let mut faults = FaultCheck::new(&run.manifest, run.listed_faults()?);
    while let Some((scheduled, record)) = games.read()? {
        if !rows.has_ended {
            row.clear();
            format.put_row(&mut row, scheduled, record);
            rows.expect(&row)?;
        }
        faults.add(scheduled, record);
        visit(scheduled, record);
        found.games += 1;
    }
    while rows.read_line()? {
        let is_row = |byte: &u8| byte.is_ascii_digit();
        let is_whole_row = rows.line.first().is_some_and(is_row) && rows.line.ends_with(b"\n");
        found.rows_beyond_record += u64::from(is_whole_row);
        found.drops_results |= rows.line.iter().any(|&byte| byte != 0);
    }
    (found.rows, found.row_bytes) = (rows.sound_lines.saturating_sub(1), rows.sound_bytes);
    (found.record_bytes, found.faults) = (games.sound_bytes(), faults.rows);
    let record_bytes = fs::metadata(run.path.join(RECORD)).map_or(0, |file| file.len());
    let unread = record_bytes.saturating_sub(found.record_bytes);
    found.drops_results |= unread > MAX_TORN_BYTES || unread > 0 && !games.ends_in_torn_frame();
    Ok(found)
}
