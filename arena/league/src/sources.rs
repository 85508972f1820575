//! The teams' source code, laid out as MOSS and JPlag take it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::league::{League, UPLOADS};
use crate::names::FolderNames;
use crate::store::{teams, versions};
use crate::unpack::unpack;
use crate::{files, lineup};

const EXTENSIONS: [&str; 10] = [
    "py", "ipynb", "java", "c", "h", "cc", "cpp", "cxx", "hpp", "rs",
];
/// Every C bot has the same one.
const SDK_HEADER: &str = "arena.h";

/// Writes a folder for each team, with the source of the version that plays, or else of its newest.
/// It gives each team that has uploads, with the number of its files.
pub fn write_sources(league: &League, out: &Path) -> Result<Vec<(String, usize)>> {
    ensure!(
        fs::read_dir(out).map_or(true, |mut entries| entries.next().is_none()),
        "{} is not empty; name a new folder",
        out.display()
    );
    fs::create_dir_all(out).with_context(|| format!("cannot make {}", out.display()))?;
    let (db, settings) = (league.db()?, league.settings());
    let (mut names, mut written) = (FolderNames::default(), Vec::new());
    for team in teams::list(&db)? {
        let version = lineup::playing(&db, &settings, &team)?
            .or(versions::of_team(&db, team.id)?.into_iter().next());
        let Some(version) = version.filter(|version| !version.file_name.is_empty()) else {
            continue;
        };
        let (scratch, own) = (league.scratch()?, out.join(names.of(&team)));
        let (file, unpacked) = (
            league.path(UPLOADS).join(&version.hash),
            scratch.path("bot"),
        );
        unpack(&file, &version.file_name, &unpacked, &settings.uploads)
            .with_context(|| format!("cannot unpack the upload of {}", team.name))?;
        let is_source = |file: &Path| {
            file.extension().is_some_and(|own| {
                EXTENSIONS
                    .iter()
                    .any(|known| own.eq_ignore_ascii_case(known))
            })
        };
        let mut sources = files::authored_files(&unpacked)?;
        sources.retain(|file| is_source(file) && !file.ends_with(SDK_HEADER));
        for file in &sources {
            let copy = own.join(file.strip_prefix(&unpacked)?);
            fs::create_dir_all(copy.parent().unwrap_or(&own))?;
            fs::copy(file, copy)?;
        }
        written.push((team.name, sources.len()));
    }
    Ok(written)
}
