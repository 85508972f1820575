//! The source of a new game, and of a Rust bot for a game that is a plugin.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::FOLDER;
use super::template::{Files, crate_files, frame, framed, package_name};

/// Where a bot keeps its copy of the game's crate.
const COPY: &str = "game";

/// The files of a new game, which is named after its folder.
pub fn game_folder(name: &str) -> Files {
    let package = package_name("game", name);
    let name = package.strip_prefix("game-").unwrap_or(&package);
    let source = frame("game/lib.rs").replace("\"pig\"", &format!("\"{name}\""));
    crate_files(frame("game/Cargo.toml.in"), &package, source)
}

/// The files of a new Rust bot for the game that `library` was built from.
///
/// The bot gets its own copy of the game's crate, on the bot's copy of the SDK. It can then be
/// handed in and built anywhere, and the two agree on one `Game` trait.
pub fn bot_for_plugin(library: &Path, game: &str, name: &str) -> Result<Files> {
    let folder = library.with_extension("");
    let lacking = || {
        format!(
            "a Rust bot needs the game's crate, as `arena new-game` writes it, in {}; put it there, or use --lang python",
            folder.display()
        )
    };
    let read = |file| fs::read_to_string(folder.join(file)).with_context(lacking);
    let (manifest, code) = (read("Cargo.toml")?, read("src/lib.rs")?);
    let package = between(&manifest, "\nname = \"", "\"").with_context(lacking)?;
    let exported = between(&code, "\ngame_api::export!(", ")").with_context(lacking)?;

    let source = framed("rust/bot.rs.in", frame("rust/plugin_game.rs.in"), game);
    let imported = source.replacen("{{type}}", exported.trim_start_matches("crate::"), 1);
    let source = imported.replace("{{type}}", exported.rsplit(':').next().unwrap_or(exported));
    let own_manifest = frame("rust/plugin_game.toml.in").replace("{{game}}", package);
    let mut files = crate_files(&own_manifest, &package_name("player", name), source);
    files.push((
        Path::new(COPY).join("Cargo.toml"),
        as_dependency(&manifest).into(),
    ));
    copy_into(&mut files, &folder, COPY.as_ref())
        .with_context(|| format!("cannot copy {}", folder.display()))?;
    Ok(files)
}

fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    Some(text.split_once(before)?.1.split_once(after)?.0.trim())
}

/// A game's manifest as a member of a bot's workspace: on that bot's SDK, and no plugin itself.
fn as_dependency(manifest: &str) -> String {
    let tables = manifest
        .split("\n[")
        .filter(|table| !table.starts_with("workspace]"));
    let manifest = tables.collect::<Vec<_>>().join("\n[");
    let is_about_workspace = |line: &&str| line.starts_with("# A workspace of its own");
    let lines: Vec<_> = manifest
        .lines()
        .filter(|line| !is_about_workspace(line))
        .collect();
    lines
        .join("\n")
        .replace("\"cdylib\", ", "")
        .replace("/game-api\"", "/game-api\", default-features = false")
        .replace(&format!("\"{FOLDER}/"), &format!("\"../{FOLDER}/"))
}

/// Adds a crate's files, less its manifest and what a build makes.
fn copy_into(files: &mut Files, from: &Path, to: &Path) -> std::io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (name, path) = (entry.file_name(), entry.path());
        let is_left_out = name.as_encoded_bytes().starts_with(b".")
            || to == Path::new(COPY)
                && ["Cargo.toml", "Cargo.lock", "target"]
                    .iter()
                    .any(|it| name == *it);
        if is_left_out {
            continue;
        }
        if entry.file_type()?.is_dir() {
            copy_into(files, &path, &to.join(name))?;
        } else if path.is_file() {
            files.push((to.join(name), fs::read(path)?));
        }
    }
    Ok(())
}
