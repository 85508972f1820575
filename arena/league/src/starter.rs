//! The bots that teams download to start from, which `arena new` writes.

use std::io::Cursor;

use anyhow::{Result, bail};

use crate::league::League;
use crate::refusal::Refusal;
use crate::{child, files};

/// Each file's name, its language for `arena new`, and that language's name.
pub const STARTERS: [(&str, &str, &str); 3] = [
    ("bot.py", "python", "Python"),
    ("rust-bot.zip", "rust", "Rust"),
    ("c-bot.zip", "c", "C"),
];

pub fn starter(league: &League, file_name: &str) -> Result<Vec<u8>> {
    let Some((_, language, _)) = STARTERS.iter().find(|(name, ..)| *name == file_name) else {
        bail!(Refusal::not_found("there is no such starter bot"));
    };
    let scratch = league.scratch()?;
    let path = scratch.path(if *language == "python" {
        "bot.py"
    } else {
        "bot"
    });
    let mut command = league.arena();
    command.arg("new").arg(&path);
    command.args(["--lang", language, "--game", &league.settings().game]);
    let ended = child::run(&mut command, &|| false)?;
    if !ended.status.success() {
        let cause = league.without_path(&ended.error());
        bail!(Refusal::not_found(format!(
            "there is no starter bot: {cause}"
        )));
    }
    if path.is_file() {
        return Ok(std::fs::read(path)?);
    }
    let mut zip = Cursor::new(Vec::new());
    files::zip_folder(&path, "bot/", &mut zip)?;
    Ok(zip.into_inner())
}
