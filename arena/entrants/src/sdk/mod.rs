//! What bots are built against, and what new ones start from. The binary carries it all, as our
//! crates are on no registry.

mod game;
mod template;

use std::path::Path;
use std::{fs, io};

pub use game::{bot_for_plugin, game_folder};
pub use template::{Files, Language, bot_folder, java_package, python_bot, python_game};

/// Where a Rust bot keeps its copy of the SDK. The path is relative, so the bot can be moved.
pub const FOLDER: &str = ".arena";
pub const HEADER_NAME: &str = "arena.h";
pub const HEADER: &str = include_str!("../../../../bot-api/include/arena.h");

const CRATES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sdk.rs"));
const WORKSPACE: &str = include_str!(concat!(env!("OUT_DIR"), "/workspace.toml"));

fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
    CRATES.iter().copied().chain([("Cargo.toml", WORKSPACE)])
}

/// Tells this SDK from that of another release.
pub fn id() -> String {
    let mut hasher = blake3::Hasher::new();
    for (_, text) in files() {
        hasher.update(text.as_bytes());
    }
    hasher.finalize().to_hex()[..12].to_owned()
}

/// Makes a bot's copy of the SDK the same as ours. One that already is stays untouched, so that
/// cargo need not compile it again.
pub fn refresh(bot: &Path) -> io::Result<()> {
    let copy = bot.join(FOLDER);
    let is_same = |(path, text)| fs::read_to_string(copy.join(path)).is_ok_and(|t| t == text);
    if files().all(is_same) {
        return Ok(());
    }
    if copy.symlink_metadata().is_ok() {
        fs::remove_dir_all(&copy)?;
    }
    write_files(&copy, files())
}

/// Makes a new folder of these files, with the SDK if it is a crate: all of it, or nothing.
pub fn write_folder(folder: &Path, files: Files) -> io::Result<()> {
    folder.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::create_dir(folder)?;
    let mut written = write_files(folder, files);
    if folder.join("Cargo.toml").exists() {
        written = written.and_then(|()| refresh(folder));
    }
    written.inspect_err(|_| drop(fs::remove_dir_all(folder)))
}

/// Writes files under a folder, and makes the folders on the way.
pub fn write_files(
    folder: &Path,
    files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
) -> io::Result<()> {
    for (path, content) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, content)?;
    }
    Ok(())
}
