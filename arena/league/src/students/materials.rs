//! What the teacher adds to the page of rules, as files in the league's folder.

use std::fs;
use std::io::ErrorKind::NotFound;
use std::path::PathBuf;

use anyhow::Result;

use crate::league::League;
use crate::refusal::Refusal;

const TEXT: &str = "rules.md";
const HANDOUTS: &str = "handouts";

/// The teacher's Markdown, which may be empty.
pub fn text(league: &League) -> Result<String> {
    match fs::read(league.path(TEXT)) {
        Err(error) if error.kind() == NotFound => Ok(String::new()),
        // Windows editors save a byte order mark, and some save UTF-16.
        bytes => Ok(encoding_rs::UTF_8.decode(&bytes?).0.into()),
    }
}

/// The name and size of each file that anyone may download, by name.
pub fn handouts(league: &League) -> Result<Vec<(String, u64)>> {
    let entries = match league.path(HANDOUTS).read_dir() {
        Err(error) if error.kind() == NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut handouts = Vec::new();
    for entry in entries {
        let entry = entry?;
        if let (Ok(name), Ok(file)) = (entry.file_name().into_string(), entry.path().metadata())
            && file.is_file()
            && !name.starts_with('.')
        {
            handouts.push((name, file.len()));
        }
    }
    handouts.sort();
    Ok(handouts)
}

/// The path of a handout that is listed.
pub fn handout(league: &League, name: &str) -> Result<PathBuf> {
    let is_listed = handouts(league)?.iter().any(|(listed, _)| listed == name);
    let path = is_listed.then(|| league.path(HANDOUTS).join(name));
    Ok(path.ok_or(Refusal::not_found("there is no such handout"))?)
}
