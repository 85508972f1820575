//! Finding the header, the delimiter and the columns.

use std::io::Read;

use csv::ByteRecord;

use super::cell;

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// The lines of title that may stand above the header.
const MAX_TITLE_LINES: usize = 100;

/// A set of seats must fit in the bits of one word.
const MAX_SEATS: usize = 64;

/// The place of each column in a record. Those of the seats are in seat order.
#[derive(Debug)]
pub struct Header {
    pub delimiter: u8,
    /// The offset of the first byte after the header.
    pub end: u64,
    /// The columns' names, as [`plain`] gives them.
    names: Vec<String>,
    pub bots: Vec<usize>,
    /// Empty if the file has none; so too `points`.
    pub scores: Vec<usize>,
    pub points: Vec<usize>,
    pub deal: Option<usize>,
    pub winner: Option<usize>,
    pub turns: Option<usize>,
    pub ending: Option<usize>,
    pub at_fault: Option<usize>,
    /// A record may stop after this many cells, as some programs leave out empty ones at the end.
    fewest_cells: usize,
}

pub fn csv_reader<R: Read>(delimiter: u8, text: R) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text)
}

impl Header {
    /// Finds the first line that has the columns `bot_1` and `bot_2`, in the start of a file.
    pub fn find(start: &[u8]) -> Result<Self, String> {
        let line_ends = (0..start.len()).filter(|&at| matches!(start[at], b'\n' | b'\r'));
        let line_starts = std::iter::once(0).chain(line_ends.map(|at| at + 1));
        // A CRLF counts twice.
        for offset in line_starts.take(2 * MAX_TITLE_LINES) {
            for delimiter in DELIMITERS {
                let mut reader = csv_reader(delimiter, &start[offset..]);
                let record = reader.byte_records().next().and_then(Result::ok);
                let names: Vec<_> = record.iter().flatten().map(plain).collect();
                let has = |wanted| names.iter().any(|name| name == wanted);
                if has("bot1") && has("bot2") {
                    return Self::new(names, delimiter, offset as u64 + reader.position().byte());
                }
            }
        }
        Err(match start.trim_ascii() {
            [] => "the file is empty",
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, ..] => {
                "this is a workbook or an archive; save the sheet as CSV"
            }
            [0x1f, 0x8b, ..] => "this is compressed; unpack it, or pipe it in through zcat",
            _ => "no header has the columns bot_1 and bot_2, as a run's games.csv does",
        }
        .into())
    }

    fn new(names: Vec<String>, delimiter: u8, end: u64) -> Result<Self, String> {
        let bots = seat_columns(&names, "bot", None)?;
        let mut header = Self {
            delimiter,
            end,
            scores: seat_columns(&names, "score", Some(bots.len()))?,
            points: seat_columns(&names, "points", Some(bots.len()))?,
            bots,
            deal: column(&names, "deal")?,
            winner: column(&names, "winner")?,
            turns: column(&names, "turns")?,
            ending: column(&names, "end")?,
            at_fault: column(&names, "at_fault")?,
            fewest_cells: 0,
            names,
        };
        if header.scores.is_empty() && header.winner.is_none() {
            return Err("it needs the columns score_1, score_2 and so on, or winner".into());
        }
        let winner = header.winner.filter(|_| header.scores.is_empty());
        let singles = [header.deal, winner, header.turns, header.ending];
        let seats = [&header.bots, &header.scores, &header.points];
        let needed = seats.into_iter().flatten().chain(singles.iter().flatten());
        header.fewest_cells = needed.max().map_or(0, |last| last + 1);
        Ok(header)
    }

    #[inline]
    pub fn check_length(&self, record: &ByteRecord) -> Result<(), String> {
        let (cells, columns) = (record.len(), self.names.len());
        let spills = || {
            record
                .iter()
                .skip(columns)
                .any(|cell| !cell::is_blank(cell))
        };
        if cells < self.fewest_cells || cells > columns && spills() {
            Err(format!(
                "the header has {columns} cells, but this row has {cells}"
            ))
        } else {
            Ok(())
        }
    }

    /// Whether a record holds no game: it is empty, or the header again, where files were joined.
    pub fn is_filler(&self, record: &ByteRecord) -> bool {
        record.iter().all(cell::is_blank) || record.iter().map(plain).eq(self.names.clone())
    }
}

/// A column's name in lower case, without spaces or marks: `Bot 1` and `bot_1` are both `bot1`.
fn plain(name: &[u8]) -> String {
    let name = cell::text(name).to_lowercase();
    name.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn column(names: &[String], name: &str) -> Result<Option<usize>, String> {
    let wanted = plain(name.as_bytes());
    let mut places = (0..names.len()).filter(|&place| names[place] == wanted);
    match (places.next(), places.next()) {
        (_, Some(_)) => Err(format!("two columns are named {name}")),
        (only, None) => Ok(only),
    }
}

/// The columns `STEM_1`, `STEM_2` and so on: none at all, or one for each seat.
fn seat_columns(names: &[String], stem: &str, seats: Option<usize>) -> Result<Vec<usize>, String> {
    let seat_of = |name: &String| name.strip_prefix(stem)?.parse::<u8>().ok();
    let Some(last) = names.iter().filter_map(seat_of).max().map(usize::from) else {
        return Ok(Vec::new());
    };
    if names.contains(&format!("{stem}0")) {
        return Err(format!("it has a column {stem}_0, but seats count from 1"));
    }
    if last > MAX_SEATS {
        return Err(format!(
            "it has a column {stem}_{last}, but a game has at most {MAX_SEATS} seats"
        ));
    }
    if seats.is_some_and(|seats| last > seats) {
        return Err(format!("it has a column {stem}_{last}, but no bot_{last}"));
    }
    let place = |seat| {
        let name = format!("{stem}_{seat}");
        column(names, &name)?.ok_or_else(|| format!("the column {name} is missing"))
    };
    (1..=seats.unwrap_or(last)).map(place).collect()
}
