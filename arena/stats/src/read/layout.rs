//! Which kind of file holds the results, told from its start.

use std::cmp::Reverse;
use std::io;

use arena_core::text::printable;
use arena_sheet::{Header as HeaderLine, Sheet};

use super::columns::Columns;
use super::duel::DuelHeader;
use super::header::Header;
use super::pgn::{Tags, is_pgn};

pub enum Layout {
    /// As in a run's `games.csv`.
    Seats(Header),
    /// Another tool's CSV.
    Duels(DuelHeader),
    Pgn(Tags),
}

impl Layout {
    /// The inner error gives the cause and the remedy.
    pub fn of(sheet: &Sheet, columns: Option<&Columns>) -> io::Result<Result<Self, String>> {
        let start = &sheet.start()?;
        let wanted = columns.cloned().unwrap_or_default();
        let is_wanted = |line: &HeaderLine| wanted.names().all(|name| line.has(name));
        let found = sheet.headers()?.find(|l| is_wanted(l) || Header::fits(l));
        Ok(match found {
            Some(line) if Header::fits(&line) && !(columns.is_some() && is_wanted(&line)) => {
                Header::new(line).map(Self::Seats)
            }
            Some(line) => DuelHeader::new(line, &wanted, columns.is_some()).map(Self::Duels),
            None if is_pgn(start) => Ok(Self::Pgn(Tags::new(start, columns))),
            None => Err(no_header(sheet.headers()?, columns)),
        })
    }
}

/// Says which columns the file has, going by the line that is most like a header.
fn no_header(lines: impl Iterator<Item = HeaderLine>, columns: Option<&Columns>) -> String {
    let wanted = || columns.into_iter().flat_map(Columns::names);
    let unlikeness = |line: &HeaderLine| {
        let found = wanted().filter(|name| line.has(name)).count();
        Reverse((found, line.width().min(3)))
    };
    let line = lines.min_by_key(unlikeness);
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
