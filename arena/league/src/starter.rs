//! The bots that teams start from: the teacher's own, and those that `arena new` writes.

use std::io::Cursor;

use anyhow::{Result, bail};

use crate::league::League;
use crate::refusal::Refusal;
use crate::{child, files};

/// The folder of the teacher's own starter, and the file that it is offered as.
const OWN: (&str, &str) = ("starter", "starter.zip");
/// Each file's name, its language for `arena new`, and that language's name.
const WRITTEN: [(&str, &str, &str); 4] = [
    ("bot.py", "python", "Python"),
    ("java-bot.zip", "java", "Java"),
    ("rust-bot.zip", "rust", "Rust"),
    ("c-bot.zip", "c", "C"),
];

/// The name of each starter's file, and what to call it. The editor begins with the first.
pub fn offered(league: &League) -> Vec<(&'static str, &'static str)> {
    // The other languages need the source of a game of the teacher's own, which the league lacks.
    let is_own_game = league.path(&league.settings().game).is_file();
    let written = WRITTEN
        .iter()
        .take(if is_own_game { 2 } else { WRITTEN.len() });
    let own = league
        .path(OWN.0)
        .is_dir()
        .then_some((OWN.1, "the course's own"));
    own.into_iter()
        .chain(written.map(|&(file, _, name)| (file, name)))
        .collect()
}

/// The content of one of those files.
pub fn starter(league: &League, file_name: &str) -> Result<Vec<u8>> {
    if !offered(league).iter().any(|(name, _)| *name == file_name) {
        bail!(Refusal::not_found("there is no such starter bot"));
    }
    let scratch = league.scratch()?;
    let mut path = league.path(OWN.0);
    if let Some(&(_, language, _)) = WRITTEN.iter().find(|(name, ..)| *name == file_name) {
        path = scratch.path(if language == "python" {
            "bot.py"
        } else {
            "bot"
        });
        let mut command = league.arena();
        command.arg("new").arg(&path);
        command.args(["--lang", language, "--game", &league.settings().game]);
        let ended = child::run(&mut command, &|| false)?;
        if !ended.status.success() {
            bail!("cannot write the starter bot: {}", ended.error());
        }
    }
    if path.is_file() {
        return Ok(std::fs::read(path)?);
    }
    let mut zip = Cursor::new(Vec::new());
    files::zip_folder(&path, "bot/", &mut zip)?;
    Ok(zip.into_inner())
}
