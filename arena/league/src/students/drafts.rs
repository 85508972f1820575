//! The files in a team's editor.
//!
//! An edit names the text that it started from, and is merged with what team-mates have saved since.
//! So no edit overwrites another, and one that is sent twice counts once.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use diffy::{ConflictStyle, MergeOptions};
use serde::Deserialize;
use zip::write::SimpleFileOptions;

use crate::league::{League, UPLOADS, WORK};
use crate::refusal::Refusal;
use crate::store::teams::Team;
use crate::store::versions::Version;
use crate::store::{Connection, all, change};
use crate::unpack::unpack;
use crate::{lineup, starter};

/// The most that all of a draft's files may hold.
pub const MAX_BYTES: usize = 500 << 10;
const MAX_FILES: usize = 30;
/// A merge can take the square of this many steps.
const MAX_LINES: usize = 5000;

/// Each file's text, by its path.
pub type Files = BTreeMap<String, String>;

/// A change to one file. `None` stands for no file.
#[derive(Deserialize)]
pub struct Edit {
    name: String,
    base: Option<String>,
    text: Option<String>,
}

fn stored(db: &Connection, team: i64) -> Result<Files> {
    let sql = "SELECT name, text FROM drafts WHERE team = ?";
    let rows = all(db, sql, [team], |row| Ok((row.get(0)?, row.get(1)?)))?;
    Ok(rows.into_iter().collect())
}

/// A team's draft. It begins as the version that plays, if that is text, or else as the starter.
pub fn get(league: &League, team: &Team) -> Result<Files> {
    let db = league.db()?;
    let files = stored(&db, team.id)?;
    if !files.is_empty() {
        return Ok(files);
    }
    let playing = lineup::playing(&db, &league.settings(), team)?;
    drop(db);
    let playing = playing.and_then(|version| of_version(league, &version).ok());
    let first = playing.map_or_else(|| of_starter(league), Ok)?;
    // A team-mate may have opened the editor meanwhile.
    update(league, team.id, |files| {
        if files.is_empty() {
            *files = first;
        }
    })
}

/// Merges edits into a team's draft, and gives the result.
pub fn edit(league: &League, team: i64, edits: Vec<Edit>) -> Result<Files> {
    ensure!(edits.len() <= 2 * MAX_FILES, too_many_files());
    for edit in &edits {
        for text in [&edit.base, &edit.text].into_iter().flatten() {
            ensure_editable(&edit.name, text)?;
        }
    }
    update(league, team, |files| {
        for Edit { name, base, text } in edits {
            let theirs = files.remove(&name);
            files.extend(merge(base, text, theirs).map(|text| (name, text)));
        }
    })
}

/// Where two edits touch the same lines, both are kept, between marks. An edit outlives a deletion.
fn merge(base: Option<String>, ours: Option<String>, theirs: Option<String>) -> Option<String> {
    match (ours, theirs) {
        (ours, theirs) if theirs == base || theirs == ours => ours,
        (Some(ours), Some(theirs)) => {
            // Each mark must have a line of its own.
            let [base, ours, theirs] = [base.unwrap_or_default(), ours, theirs].map(|text| {
                if text.ends_with('\n') {
                    text
                } else {
                    text + "\n"
                }
            });
            let mut options = MergeOptions::new();
            options.set_conflict_style(ConflictStyle::Merge);
            Some(
                options
                    .merge(&base, &ours, &theirs)
                    .unwrap_or_else(|both| both),
            )
        }
        (ours, theirs) => ours.or(theirs),
    }
}

fn update(league: &League, team: i64, apply: impl FnOnce(&mut Files)) -> Result<Files> {
    // A merge holds up only this team's other edits, and not the database.
    let lock = File::create(league.path(format!("{WORK}/draft-{team}.lock")))?;
    lock.lock()?;
    let mut db = league.db()?;
    let before = stored(&db, team)?;
    let mut files = before.clone();
    apply(&mut files);
    ensure_small(&files)?;
    let db = db.transaction()?;
    for name in before.keys().filter(|name| !files.contains_key(*name)) {
        change(
            &db,
            "DELETE FROM drafts WHERE team = ? AND name = ?",
            (team, name),
        )?;
    }
    for (name, text) in files
        .iter()
        .filter(|(name, text)| before.get(*name) != Some(text))
    {
        change(
            &db,
            "REPLACE INTO drafts VALUES (?, ?, ?)",
            (team, name, text),
        )?;
    }
    db.commit()?;
    Ok(files)
}

fn too_many_files() -> Refusal {
    Refusal::too_large(format!("a draft has at most {MAX_FILES} files"))
}

fn too_large() -> Refusal {
    let limit = MAX_BYTES >> 10;
    Refusal::too_large(format!(
        "a draft holds at most {limit} kB; upload a larger bot as a zip"
    ))
}

fn ensure_small(files: &Files) -> Result<()> {
    ensure!(files.len() <= MAX_FILES, too_many_files());
    ensure!(
        files.values().map(String::len).sum::<usize>() <= MAX_BYTES,
        too_large()
    );
    files
        .iter()
        .try_for_each(|(name, text)| ensure_editable(name, text))
}

fn ensure_editable(name: &str, text: &str) -> Result<()> {
    let is_plain = |part: &str| {
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        part.starts_with(is_word) && part.chars().all(|c| is_word(c) || "-.".contains(c))
    };
    ensure!(
        name.len() <= 100 && name.split('/').all(is_plain),
        Refusal::invalid("a file's name has letters, digits, `_` and `-`, as in search.py")
    );
    ensure!(
        text.lines().count() <= MAX_LINES,
        Refusal::too_large(format!(
            "{name} has over {MAX_LINES} lines; split it in two"
        ))
    );
    Ok(())
}

/// The files of the starter bot.
pub fn of_starter(league: &League) -> Result<Files> {
    let (scratch, name) = (league.scratch()?, starter::offered(league)[0].0);
    fs::write(scratch.path(name), starter::starter(league, name)?)?;
    of_file(league, &scratch.path(name), name)
}

/// The files of a version, unless they are too large for the editor, or are not all text.
pub fn of_version(league: &League, version: &Version) -> Result<Files> {
    let file = league.path(UPLOADS).join(&version.hash);
    let is_kept = !version.file_name.is_empty();
    ensure!(
        is_kept,
        Refusal::not_found("this bot was not uploaded as a file")
    );
    ensure!(file.metadata()?.len() <= MAX_BYTES as u64, too_large());
    of_file(league, &file, &version.file_name)
}

fn of_file(league: &League, file: &Path, name: &str) -> Result<Files> {
    let (scratch, mut files) = (league.scratch()?, Files::new());
    let mut folder = scratch.path("bot");
    unpack(file, name, &folder, &league.settings().uploads)?;
    // People zip the folder that holds their files.
    while let [Ok(only)] = &folder.read_dir()?.collect::<Vec<_>>()[..]
        && only.path().is_dir()
    {
        folder = only.path();
    }
    read_folder(&folder, "", &mut files)?;
    Ok(files)
}

fn read_folder(folder: &Path, prefix: &str, files: &mut Files) -> Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        let own_name = entry.file_name().to_string_lossy().into_owned();
        let name = format!("{prefix}{own_name}");
        if own_name.starts_with('.') || own_name == "__pycache__" {
            continue;
        } else if entry.file_type()?.is_dir() {
            read_folder(&entry.path(), &format!("{name}/"), files)?;
            continue;
        }
        ensure!(entry.metadata()?.len() <= MAX_BYTES as u64, too_large());
        let text = String::from_utf8(fs::read(entry.path())?).ok();
        let Some(text) = text.filter(|text| !text.contains('\0')) else {
            bail!(Refusal::unusable(format!(
                "{name} is not text, so the editor cannot hold it"
            )));
        };
        files.insert(
            name,
            text.trim_start_matches('\u{feff}').replace("\r\n", "\n"),
        );
        ensure_small(files)?;
    }
    Ok(())
}

/// Writes files as a team would upload them, and gives that upload's name. Equal files give equal bytes.
pub fn pack(files: &Files, path: &Path) -> Result<&'static str> {
    if let (1, Some(text)) = (files.len(), files.get("bot.py")) {
        fs::write(path, text)?;
        return Ok("bot.py");
    }
    let mut archive = zip::ZipWriter::new(File::create(path)?);
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for (name, text) in files {
        archive.start_file(name, options)?;
        archive.write_all(text.as_bytes())?;
    }
    archive.finish()?;
    Ok("bot.zip")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::merge;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_line_that_either_wrote_is_lost_and_a_clean_edit_may_be_sent_twice(
            changes in proptest::collection::vec((0..5, 0..5), 1..12),
        ) {
            let text = |who: &str, kind: fn(&(i32, i32)) -> i32| -> String {
                let line = |(number, change)| match kind(change) {
                    0 => format!("{who} {number}\n"),
                    1 => format!("line {number}\n{who} {number}\n"),
                    _ => format!("line {number}\n"),
                };
                changes.iter().enumerate().map(line).collect()
            };
            let (base, ours, theirs) = (text("", |_| 2), text("we", |c| c.0), text("they", |c| c.1));
            let send = |onto: &String| merge(Some(base.clone()), Some(ours.clone()), Some(onto.clone()));
            let merged = send(&theirs).unwrap();
            for line in ours.lines().chain(theirs.lines()).filter(|line| !line.starts_with("line")) {
                prop_assert!(merged.lines().any(|kept| kept == line), "{merged}");
            }
            if !merged.contains("<<<<<<<") {
                prop_assert_eq!(send(&merged).unwrap(), merged);
            }
        }
    }

    #[test]
    fn a_file_is_deleted_only_if_nobody_has_changed_it() {
        let [old, new] = ["old\n", "new\n"].map(|text| move || Some(text.to_owned()));
        assert_eq!(merge(old(), None, old()), None);
        assert_eq!(merge(old(), None, new()), new());
        assert_eq!(merge(old(), new(), None), new());
    }
}
