//! Finds how far an interrupted run got, without touching it.

use std::io::BufRead;

use anyhow::{Context, Result, bail};
use arena_core::files::GAMES;
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;

use crate::reader::open_or_empty;
use crate::rows::RowFormat;
use crate::{FaultRow, Run};

/// The sound part of a run's files.
#[derive(Default)]
pub struct Recovery {
    /// How many games the record holds.
    pub games: u64,
    /// How many rows of `games.csv` the record has lost.
    pub rows_beyond_record: u64,
    /// Of the recorded games.
    pub faults: Vec<FaultRow>,
    pub(super) record_bytes: u64,
    /// How many of the recorded games have their row, and the bytes up to there.
    pub(super) rows: u64,
    pub(super) row_bytes: u64,
}

/// Shows `visit` every recorded game, and checks `games.csv` against them.
pub fn recover(run: &Run, mut visit: impl FnMut(&ScheduledGame, &GameRecord)) -> Result<Recovery> {
    let path = run.path.join(GAMES);
    let mut csv =
        open_or_empty(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let (mut line, mut line_number, mut row_bytes) = (Vec::new(), 0, 0);
    // Says whether the file has this line next. It may have ended, in a torn row or not.
    let mut has_line = |wanted: &[u8]| -> Result<bool> {
        line.clear();
        csv.read_until(b'\n', &mut line)?;
        line_number += 1;
        if line.ends_with(b"\n") && line != wanted {
            bail!(
                "line {line_number} of {} differs from the record of moves; move the file away, and it will be written again",
                path.display()
            );
        }
        row_bytes += if line == wanted { line.len() as u64 } else { 0 };
        Ok(line == wanted)
    };

    let format = RowFormat::new(&run.manifest);
    let mut rows_go_on = has_line(format.header().as_bytes())?;
    let (mut found, mut games) = (Recovery::default(), run.games()?);
    let (mut row, mut next_id) = (Vec::new(), 0);
    while let Some((scheduled, record)) = games.read()? {
        if rows_go_on {
            row.clear();
            format.put_row(&mut row, scheduled, record);
            rows_go_on = has_line(&row)?;
            found.rows += u64::from(rows_go_on);
        }
        visit(scheduled, record);
        (found.games, next_id) = (found.games + 1, scheduled.id + 1);
    }
    (found.record_bytes, found.row_bytes) = (games.sound_bytes(), row_bytes);
    while csv.read_until(b'\n', &mut row)? > 0 {
        found.rows_beyond_record += u64::from(row.ends_with(b"\n"));
        row.clear();
    }
    found.faults = run.faults()?;
    found.faults.retain(|fault| fault.game_id < next_id);
    Ok(found)
}
