//! Reads `faults.csv`, as the arena wrote it or as a spreadsheet or pandas saved it again.

use anyhow::{Context, Result, anyhow};
use arena_sheet::{Sheet, cell};

use crate::faults::{FaultRow, HEADER};

/// The rows in the order of their games, less a last one that is torn.
///
/// A spreadsheet writes `true` in its user's language, so only the record of moves can tell for
/// certain which rows are forfeits: see [`FaultCheck`](crate::fault_check::FaultCheck).
pub(crate) fn parse(bytes: &[u8]) -> Result<Vec<FaultRow>> {
    // A power cut can leave zeros.
    let written = bytes.iter().rposition(|&byte| byte != 0);
    if (HEADER.as_bytes()).starts_with(&bytes[..written.map_or(0, |last| last + 1)]) {
        return Ok(Vec::new());
    }
    let (sheet, names) = (Sheet::from_bytes(bytes)?, || HEADER.trim().split(','));
    let header = (sheet.headers()?)
        .find(|header| names().all(|name| header.has(name)))
        .with_context(|| format!("it has no header with the columns {}", HEADER.trim()))?;
    let columns: Result<Vec<_>, _> = names().map(|name| header.needed_column(name)).collect();
    let columns = columns.map_err(|cause| anyhow!(cause))?;

    let (mut rows, mut faults) = (sheet.rows(&header)?, Vec::new());
    while let Some(row) = rows.next_row()? {
        if row.is_cut_short() && columns.iter().any(|&column| column >= row.width()) {
            break;
        }
        let (id, text) = (row.cell(columns[0]), |place: usize| {
            row.text(columns[place])
        });
        let game_id = cell::whole(id).and_then(|id| id.try_into().ok());
        faults.push(FaultRow {
            game_id: game_id.with_context(|| {
                let (line, id) = (row.line(), cell::quoted(id));
                format!("line {line}: game_id is {id}, not a number")
            })?,
            bot: text(1).into(),
            kind: text(2).to_lowercase(),
            forfeit: text(3).eq_ignore_ascii_case("true"),
            message: text(4).into(),
        });
    }
    faults.sort_by_key(|row| row.game_id);
    Ok(faults)
}
