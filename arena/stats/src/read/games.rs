//! Each game of one file, whatever its layout.

use std::ops::ControlFlow;

use arena_sheet::cell;

use super::duel::DuelHeader;
use super::error::ReadError;
use super::file::ResultsFile;
use super::header::Header;
use super::layout::Layout;
use super::pgn::{PgnReader, Tags};
use super::row::RowParser;
use super::seen_ids::SeenIds;
use crate::row::Row;
use crate::tally::Tally;

/// What one file held.
#[derive(Debug, Default)]
pub struct FileCounts {
    /// Those that were counted.
    pub games: u64,
    /// Rows of a run that repeat an earlier row's `game_id`. They were left out.
    pub repeated: u64,
    /// What else was left out, in sentences that are safe to print.
    pub warnings: Vec<String>,
}

/// Takes a game, and says whether to go on.
pub trait Visit: FnMut(&mut Tally, &Row) -> ControlFlow<()> {}

impl<F: FnMut(&mut Tally, &Row) -> ControlFlow<()>> Visit for F {}

pub fn each_game(
    file: &ResultsFile,
    tally: &mut Tally,
    mut visit: impl Visit,
) -> Result<FileCounts, ReadError> {
    let mut games = 0;
    let counted = |tally: &mut Tally, row: &Row| {
        games += 1;
        visit(tally, row)
    };
    let counts = match &file.layout {
        Layout::Seats(header) => each_row(file, header, tally, counted),
        Layout::Duels(header) => each_duel(file, header, tally, counted),
        Layout::Pgn(tags) => each_pgn_game(file, tags, tally, counted),
    }?;
    Ok(FileCounts { games, ..counts })
}

fn each_row(
    file: &ResultsFile,
    header: &Header,
    tally: &mut Tally,
    mut visit: impl Visit,
) -> Result<FileCounts, ReadError> {
    let (mut counts, mut seen) = (FileCounts::default(), SeenIds::default());
    let (mut parser, failed) = (RowParser::new(header), |error| file.failed(error));
    let mut records = file.sheet.rows(&header.line).map_err(failed)?;
    // Loose files may have been joined, and so hold different games under one id.
    let id_column = header.game_id.filter(|_| file.is_of_a_run);
    while let Some(record) = records.next_row().map_err(failed)? {
        let id = id_column.and_then(|column| game_id(record.cell(column)));
        match parser.parse(record, tally) {
            Ok(_) if id.is_some_and(|id| !seen.insert(id)) => counts.repeated += 1,
            Ok(row) if visit(tally, &row).is_break() => break,
            Ok(_) => {}
            Err(_) if file.is_of_a_run && record.is_cut_short() => {
                let cause = "this last row is unfinished, and is left out".into();
                counts
                    .warnings
                    .push(file.error_at(record.line(), cause).to_string());
                break;
            }
            Err(cause) => return Err(file.error_at(record.line(), cause)),
        }
    }
    Ok(counts)
}

#[inline]
fn game_id(cell: &[u8]) -> Option<u64> {
    let spelled = || u64::try_from(cell::whole(cell)?).ok();
    cell::digits(cell)
        .or_else(spelled)
        .filter(|&id| id < u64::MAX)
}

fn each_duel(
    file: &ResultsFile,
    header: &DuelHeader,
    tally: &mut Tally,
    mut visit: impl Visit,
) -> Result<FileCounts, ReadError> {
    if header.lists_winner_first() {
        tally.ignore_seats();
    }
    let (mut skipped, failed) = (Skipped::default(), |error| file.failed(error));
    let mut records = file.sheet.rows(&header.line).map_err(failed)?;
    while let Some(record) = records.next_row().map_err(failed)? {
        match header.parse(record, tally) {
            Ok(Some(duel)) if visit(tally, &duel.row()).is_break() => break,
            Ok(Some(_)) => {}
            Ok(None) => skipped.add(record.line()),
            Err(cause) => return Err(file.error_at(record.line(), cause)),
        }
    }
    Ok(skipped.counts(file))
}

fn each_pgn_game(
    file: &ResultsFile,
    tags: &Tags,
    tally: &mut Tally,
    mut visit: impl Visit,
) -> Result<FileCounts, ReadError> {
    let (mut skipped, failed) = (Skipped::default(), |error| file.failed(error));
    let mut reader = PgnReader::new(file.sheet.text().map_err(failed)?, tags);
    while let Some(game) = reader.next_game().map_err(failed)? {
        match game.duel(tags, tally) {
            Ok(Some(duel)) if visit(tally, &duel.row()).is_break() => break,
            Ok(Some(_)) => {}
            Ok(None) => skipped.add(game.line),
            Err(cause) => return Err(file.error_at(game.line, cause)),
        }
    }
    Ok(skipped.counts(file))
}

/// The games that have no result, or only one player.
#[derive(Default)]
struct Skipped {
    games: u64,
    first_line: u64,
}

impl Skipped {
    fn add(&mut self, line: u64) {
        if self.games == 0 {
            self.first_line = line;
        }
        self.games += 1;
    }

    fn counts(self, file: &ResultsFile) -> FileCounts {
        let cause = match self.games {
            0 => return FileCounts::default(),
            1 => "this game has no result or lacks a player, and is left out".into(),
            games => format!(
                "this game has no result or lacks a player; {games} such games are left out"
            ),
        };
        FileCounts {
            warnings: vec![file.error_at(self.first_line, cause).to_string()],
            ..FileCounts::default()
        }
    }
}
