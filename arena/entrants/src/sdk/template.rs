//! The source of a new bot. In each language it is one frame around the game's `value` function.

use std::path::PathBuf;

use arena_game_loader::AnyGame;

use super::{FOLDER, HEADER, HEADER_NAME};

const TEMPLATES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));
/// A new crate starts from the versions that the arena was tested with. Cargo drops the rest.
const LOCK_FILE: &str = include_str!("../../../../Cargo.lock");
const MAX_PACKAGE_CHARS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// A crate, with its code in src/lib.rs
    Rust,
    /// A folder, with its code in bot.c. Rename that to bot.cpp for C++
    C,
    /// A folder, with its code in Bot.java
    Java,
    /// One file, PATH.py
    Python,
}

impl Language {
    /// The file to edit, within a bot's folder.
    pub fn main_file(self) -> Option<&'static str> {
        match self {
            Self::Rust => Some("src/lib.rs"),
            Self::C => Some("bot.c"),
            Self::Java => Some("Bot.java"),
            Self::Python => None,
        }
    }
}

/// The paths and contents of files in a folder.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

/// The source of the package `arena`, which a bot in Java is written against.
pub fn java_package() -> Files {
    let file = |&(path, text): &(&str, &str)| {
        let path = path.strip_prefix("sdk/templates/java/")?;
        path.starts_with("arena/")
            .then(|| (path.into(), text.into()))
    };
    TEMPLATES.iter().filter_map(file).collect()
}

/// The files of a new bot: in Java for any game, and in Rust or C for one that is built in.
pub fn bot_folder(game: &AnyGame, language: Language, name: &str) -> Files {
    if language == Language::Java {
        let bot = framed("java/Bot.java.in", "", game.name());
        return [vec![("Bot.java".into(), bot.into())], java_package()].concat();
    }
    if language == Language::C {
        return vec![
            ("bot.c".into(), source(game, "c", "c").into()),
            (HEADER_NAME.into(), HEADER.into()),
        ];
    }
    let package = package_name("player", name);
    crate_files(
        frame("rust/Cargo.toml.in"),
        &package,
        source(game, "rust", "rs"),
    )
}

pub(super) fn crate_files(manifest: &str, package: &str, source: String) -> Files {
    let manifest = manifest.replace("{{package}}", package);
    let files = [
        ("src/lib.rs", source),
        ("Cargo.toml", manifest.replace("{{sdk}}", FOLDER)),
        ("Cargo.lock", LOCK_FILE.to_owned()),
        (".gitignore", format!("/{FOLDER}\n/target\n")),
    ];
    files.map(|(path, text)| (path.into(), text.into())).into()
}

pub fn python_bot(game: &AnyGame) -> String {
    source(game, "python", "py")
}

/// The source of a new game in Python.
pub fn python_game() -> &'static str {
    frame("game/game.py")
}

fn source(game: &AnyGame, folder: &str, extension: &str) -> String {
    let module = game.name().replace('-', "_");
    let value = find(&format!("{folder}/{module}.{extension}"));
    // A game that has no `value` of its own gets one that suits any.
    let value = value.filter(|_| game.file().is_none());
    let is_in_python = game.file().is_some_and(|file| file.source.is_some());
    let general = if is_in_python {
        "python_game"
    } else {
        "any_game"
    };
    let value = value.unwrap_or_else(|| frame(&format!("{folder}/{general}.{extension}.in")));
    framed(&format!("{folder}/bot.{extension}.in"), value, game.name())
        .replace("{{module}}", &module)
        .replace("{{type}}", game.type_name().unwrap_or_default())
}

pub(super) fn framed(name: &str, value: &str, game: &str) -> String {
    let source = frame(name).replace("{{value}}", value.trim_end());
    source.replace("{{game}}", game)
}

fn find(name: &str) -> Option<&'static str> {
    let path = format!("sdk/templates/{name}");
    let found = TEMPLATES.iter().find(|(file, _)| *file == path);
    found.map(|(_, text)| *text)
}

pub(super) fn frame(name: &str) -> &'static str {
    find(name).expect("the build script embeds every template")
}

/// A name that cargo takes, whatever the folder's. The prefix keeps it clear of keywords, of a
/// leading digit and of the crates that it depends on.
pub(super) fn package_name(prefix: &str, folder: &str) -> String {
    let words = folder.split(|c: char| !c.is_ascii_alphanumeric());
    let words = [prefix]
        .into_iter()
        .chain(words.filter(|word| !word.is_empty()));
    let mut name = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    name.truncate(MAX_PACKAGE_CHARS);
    name
}
