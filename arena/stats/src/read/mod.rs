//! Reading results from CSV files, as the arena wrote them or as a spreadsheet saved them.

mod cell;
mod file;
mod header;
mod held;
mod row;

use std::io;
use std::ops::ControlFlow;

pub use file::ResultsFile;

use crate::{Row, Tally};
use held::HeldRows;
use row::RowParser;

/// Why a file of results is unusable.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot read {file}")]
    Io { file: String, source: io::Error },
    #[error("{file}: {cause}")]
    File { file: String, cause: String },
    #[error("{file}, line {line}: {cause}")]
    Row {
        file: String,
        line: u64,
        cause: String,
    },
}

/// Counts the games of some sets of files. Within a set, one number means one deal.
///
/// Files in the order that a run writes are streamed. If any turns out to be in another order,
/// the count starts again, and holds each set's rows to sort them by deal.
pub fn read_results(sets: &[Vec<ResultsFile>]) -> Result<Tally, ReadError> {
    match stream(sets)? {
        Some(tally) => Ok(tally),
        None => sort_and_count(sets),
    }
}

fn stream(sets: &[Vec<ResultsFile>]) -> Result<Option<Tally>, ReadError> {
    let mut tally = Tally::new();
    for set in sets {
        tally.start_unrelated_deals();
        for file in set {
            each_row(file, &mut tally, |tally, row| {
                tally.add(row);
                if tally.deals_were_in_order() {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            })?;
            if !tally.deals_were_in_order() {
                return Ok(None);
            }
        }
    }
    Ok(Some(tally))
}

fn sort_and_count(sets: &[Vec<ResultsFile>]) -> Result<Tally, ReadError> {
    let mut tally = Tally::new();
    for set in sets {
        tally.start_unrelated_deals();
        let mut held = HeldRows::default();
        for file in set {
            each_row(file, &mut tally, |tally, row| {
                match row.deal {
                    Some(deal) => held.push(deal, row),
                    None => tally.add(row),
                }
                ControlFlow::Continue(())
            })?;
        }
        held.count_by_deal(&mut tally);
    }
    Ok(tally)
}

fn each_row(
    file: &ResultsFile,
    tally: &mut Tally,
    mut visit: impl FnMut(&mut Tally, &Row) -> ControlFlow<()>,
) -> Result<(), ReadError> {
    let mut parser = RowParser::new(file.header());
    let mut records = file.records()?;
    while let Some(record) = records.next_record()? {
        match parser.parse(record, tally) {
            Ok(row) if visit(tally, &row).is_break() => break,
            Ok(_) => {}
            Err(_) if file.header().is_filler(record) => {}
            Err(_) if records.was_cut_short() => {
                let cause = "this last row is unfinished, and is left out".into();
                eprintln!("warning: {}", records.error(cause));
                break;
            }
            Err(cause) => return Err(records.error(cause)),
        }
    }
    Ok(())
}
