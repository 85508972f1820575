//! Reads the file that `--openings` names.

use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use arena_core::opening_list::{Opening, OpeningList};
use arena_core::text::printable;
use arena_sheet::Sheet;
use game_api::position::Position;

const MAX_BYTES: u64 = 16 << 20;

/// Every opening of the file, each of which is checked. Empty lines and comments are passed over.
pub fn read(path: &Path, start: &Position) -> Result<OpeningList> {
    let read = || {
        let mut bytes = Vec::new();
        Sheet::open(path)?
            .text()?
            .take(MAX_BYTES + 1)
            .read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= MAX_BYTES,
            "it has over {} MB",
            MAX_BYTES >> 20
        );
        let mut openings = Vec::new();
        for (number, line) in (1..).zip(bytes.lines()) {
            let line = line.with_context(|| format!("line {number}"))?;
            // A spreadsheet quotes a line that has commas, and pads every line with separators.
            let line = line.split('#').next().unwrap_or_default();
            let line = line.trim_matches(|c: char| c.is_whitespace() || ",;\"".contains(c));
            if !line.is_empty() {
                let refusal = |cause| {
                    anyhow!(
                        "{}",
                        printable(&format!(
                            "line {number}, `{line:.60}`, is no opening: {cause}; begin a comment with #"
                        ))
                    )
                };
                Opening::parse(start, line).map_err(refusal)?;
                openings.push(line.to_owned());
            }
        }
        ensure!(!openings.is_empty(), "it lists no opening");
        Ok(openings.into())
    };
    read().with_context(|| format!("cannot use the openings in {}", path.display()))
}

/// Whether any opening is a position, and not the moves that lead to one.
pub fn has_positions(list: &OpeningList, start: &Position) -> bool {
    let is_position =
        |line: &String| matches!(Opening::parse(start, line), Ok(Opening::Position(_)));
    list.lines().iter().any(is_position)
}
