//! Which kind of file holds the results, told from its start.

use std::cmp::Reverse;

use arena_core::text::printable;

use super::columns::Columns;
use super::duel::DuelHeader;
use super::header::Header;
use super::pgn::{Tags, is_pgn};
use super::sheet::HeaderLine;

pub enum Layout {
    /// As in a run's `games.csv`.
    Seats(Header),
    /// Another tool's CSV.
    Duels(DuelHeader),
    Pgn(Tags),
}

impl Layout {
    /// An error gives the cause and the remedy.
    pub fn of(start: &[u8], columns: Option<&Columns>) -> Result<Self, String> {
        refuse_other_files(start)?;
        let wanted = columns.cloned().unwrap_or_default();
        let is_wanted = |line: &HeaderLine| wanted.names().all(|name| line.has(name));
        let found = HeaderLine::candidates(start).find(|l| is_wanted(l) || Header::fits(l));
        match found {
            Some(line) if Header::fits(&line) && !(columns.is_some() && is_wanted(&line)) => {
                Header::new(line).map(Self::Seats)
            }
            Some(line) => DuelHeader::new(line, &wanted).map(Self::Duels),
            None if is_pgn(start) => Ok(Self::Pgn(Tags::new(start, columns))),
            None => Err(no_header(start, columns)),
        }
    }
}

fn refuse_other_files(start: &[u8]) -> Result<(), &'static str> {
    match start.trim_ascii() {
        [] => Err("the file is empty"),
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            Err("this is a workbook or an archive; save the sheet as CSV, or unpack it")
        }
        [0x1f, 0x8b, ..] => Err("this is compressed; unpack it, or pipe it in through zcat"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => {
            Err("this is compressed; unpack it, or pipe it in through zstdcat")
        }
        _ => Ok(()),
    }
}

/// Says which columns the file has, going by the line that is most like a header.
fn no_header(start: &[u8], columns: Option<&Columns>) -> String {
    let wanted = || columns.into_iter().flat_map(Columns::names);
    let unlikeness = |line: &HeaderLine| {
        let found = wanted().filter(|name| line.has(name)).count();
        Reverse((found, line.width().min(3)))
    };
    let line = HeaderLine::candidates(start).min_by_key(unlikeness);
    let listed = line.as_ref().map(HeaderLine::listed).unwrap_or_default();
    match wanted().find(|name| line.as_ref().is_none_or(|line| !line.has(name))) {
        Some(name) => format!(
            "it has no column `{}`; its columns are {listed}",
            printable(name)
        ),
        None => format!(
            "it is not PGN, and no header has the columns bot_1 and bot_2, as a run's games.csv does. \
            Its columns are {listed}. Say which hold the players and the result, as in \
            --columns a=White,b=Black,result=Result"
        ),
    }
}
