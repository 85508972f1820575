//! Reads `faults.csv`, as the arena wrote it or as a spreadsheet or pandas saved it again.

use anyhow::{Context, Result, bail};
use arena_core::text::printable;
use csv::StringRecord;

use crate::faults::{FaultRow, HEADER};

/// The header is looked for in this many rows.
const MAX_TITLE_ROWS: usize = 20;
/// A spreadsheet writes truth values in its user's language.
const TRUE: &str =
    "true 1 1.0 yes wahr vrai verdadero vero verdadeiro waar sant sand sann tosi prawda";
const FALSE: &str = "false 0 0.0 no falsch faux falso onwaar falskt falsk usann epätosi fałsz";

/// The rows in the order of their games, less a last one that is torn.
pub(crate) fn parse(bytes: &[u8]) -> Result<Vec<FaultRow>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // A power cut can leave zeros.
    let text = text.trim_end_matches('\0');
    if HEADER.starts_with(text) {
        return Ok(Vec::new());
    }
    let found = b",;\t".iter().find_map(|&delimiter| {
        let mut reader = csv::ReaderBuilder::new();
        reader
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true);
        let mut records = reader.from_reader(text.as_bytes()).into_records();
        let columns = (records.by_ref().take(MAX_TITLE_ROWS).flatten()).find_map(Columns::of);
        Some((columns?, records.peekable()))
    });
    let missing = || format!("it has no header with the columns {}", HEADER.trim());
    let (columns, mut records) = found.with_context(missing)?;

    let mut rows = Vec::new();
    while let Some(record) = records.next() {
        let record = record?;
        if record.iter().all(|cell| cell.trim().is_empty()) {
            continue;
        }
        match columns.row(&record) {
            Ok(row) => rows.push(row),
            Err(_) if records.peek().is_none() && !text.ends_with(['\n', '\r']) => {}
            Err(error) => {
                let line = record.position().map_or(0, csv::Position::line);
                return Err(error.context(format!("line {line}")));
            }
        }
    }
    rows.sort_by_key(|row| row.game_id);
    Ok(rows)
}

/// The place of each of [`HEADER`]'s columns.
struct Columns(Vec<usize>);

impl Columns {
    fn of(header: StringRecord) -> Option<Self> {
        let place = |name: &str| {
            let is_named = |cell: &str| cell.trim().replace(' ', "_").eq_ignore_ascii_case(name);
            header.iter().position(is_named)
        };
        let places = HEADER.trim().split(',').map(place);
        places.collect::<Option<_>>().map(Self)
    }

    fn row(&self, record: &StringRecord) -> Result<FaultRow> {
        let cell = |column: usize| record.get(self.0[column]).unwrap_or_default().trim();
        let shown = |column| printable(&format!("{:.40}", cell(column)));
        let id = cell(0).strip_suffix(".0").unwrap_or(cell(0)).parse();
        let is_among = |words: &str| words.split(' ').any(|word| word == cell(3).to_lowercase());
        Ok(FaultRow {
            game_id: (id.ok())
                .with_context(|| format!("game_id is `{}`, not a number", shown(0)))?,
            bot: cell(1).to_owned(),
            kind: cell(2).to_lowercase(),
            forfeit: match (is_among(TRUE), is_among(FALSE)) {
                (false, false) => bail!("forfeit is `{}`, not true or false", shown(3)),
                (is_true, _) => is_true,
            },
            message: cell(4).to_owned(),
        })
    }
}
