//! From an uploaded file to a bot's folder.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use arena_entrants::{ZipLimits, find_entry, is_learned, unpack_zip};

use crate::refusal::Refusal;
use crate::settings::Uploads;

const WHAT_TO_SEND: &str = "upload a .py, .c, .cpp or .java file, a .jar, a built plugin (.so), or a .zip of the bot's folder";

fn zip_limits(limits: &Uploads) -> ZipLimits {
    ZipLimits {
        max_archive_bytes: limits.size,
        max_unpacked_bytes: limits.unpacked_size,
        max_files: limits.files,
    }
}

/// What a file that is a bot by itself is called in its folder. The team's own name for it could
/// hide a module, as `random.py` would.
fn lone_file_name(file_name: &str, start: &[u8]) -> Result<&'static str, Refusal> {
    let file_name = file_name.to_lowercase();
    let extension = file_name.rsplit_once('.').unwrap_or_default().1;
    let refuse = |cause: &str| Err(Refusal::unusable(format!("{cause}; {WHAT_TO_SEND}")));
    match extension {
        _ if start.is_empty() => refuse("the file is empty"),
        _ if start == b"\x7fELF" => Ok("bot.so"),
        "py" if file_name.starts_with("agent") => Ok("agent.py"),
        "py" => Ok("bot.py"),
        "jar" => Ok("bot.jar"),
        "java" => Ok("Bot.java"),
        "learned" => Ok("bot.learned"),
        "c" => Ok("bot.c"),
        "cpp" | "cc" | "cxx" => Ok("bot.cpp"),
        "zip" => refuse("the file is not a zip archive, though its name says so"),
        "so" | "dylib" | "dll" => refuse("the file is not a library for Linux"),
        "rs" => refuse("a Rust bot needs its Cargo.toml too"),
        "gz" | "tgz" | "tar" | "xz" | "bz2" | "7z" | "rar" => {
            refuse("the file is an archive, but not a zip")
        }
        _ => refuse("the file is not a bot"),
    }
}

/// Unpacks an upload into a new folder, and gives the bot's file, or the folder to build.
pub fn unpack(file: &Path, file_name: &str, into: &Path, limits: &Uploads) -> Result<PathBuf> {
    let entry = unpack_any(file, file_name, into, limits)?;
    if is_learned(&entry) && !limits.learned {
        let message = "this league takes no bot that `arena train` made; send one that you wrote";
        return Err(Refusal::unusable(message).into());
    }
    Ok(entry)
}

fn unpack_any(file: &Path, file_name: &str, into: &Path, limits: &Uploads) -> Result<PathBuf> {
    let mut start = Vec::new();
    File::open(file)?.take(4).read_to_end(&mut start)?;
    fs::create_dir(into)?;
    if matches!(&start[..], b"PK\x03\x04" | b"PK\x05\x06")
        && !file_name.to_lowercase().ends_with(".jar")
    {
        unpack_zip(file, into, zip_limits(limits)).map_err(refusal)?;
    } else {
        let name = lone_file_name(file_name, &start)?;
        fs::copy(file, into.join(name))?;
        if !matches!(name, "bot.c" | "bot.cpp" | "Bot.java") {
            return Ok(into.join(name));
        }
    }
    let entry = find_entry(into).map_err(Refusal::unusable)?;
    // These would read as the start of the bot's options.
    let inner = entry.strip_prefix(into)?.to_str();
    if inner.is_none_or(|path| path.contains(':')) {
        let message = "the name of the bot's file or folder holds a `:`; rename it";
        return Err(Refusal::unusable(message).into());
    }
    Ok(entry)
}

fn refusal(error: arena_entrants::UnpackError) -> anyhow::Error {
    match error {
        arena_entrants::UnpackError::Io(error) => error.into(),
        _ if error.is_too_large() => Refusal::too_large(error.to_string()).into(),
        _ => Refusal::unusable(error.to_string()).into(),
    }
}
