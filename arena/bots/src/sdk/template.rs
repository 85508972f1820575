//! The source of a new bot. In each language it is one frame around the game's `value` function.

use std::any::type_name;

use games::Game;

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
    /// One file, PATH.py
    Python,
}

impl Language {
    /// The file to edit, within a bot's folder.
    pub fn main_file(self) -> Option<&'static str> {
        match self {
            Self::Rust => Some("src/lib.rs"),
            Self::C => Some("bot.c"),
            Self::Python => None,
        }
    }
}

/// The paths and texts of the files in a new bot's folder, in Rust or else in C.
pub fn bot_folder<G: Game>(language: Language, name: &str) -> Vec<(&'static str, String)> {
    if language == Language::C {
        return vec![
            ("bot.c", source::<G>("c", "c")),
            (HEADER_NAME, HEADER.to_owned()),
        ];
    }
    let manifest = frame("rust/Cargo.toml.in").replace("{{package}}", &package_name(name));
    vec![
        ("src/lib.rs", source::<G>("rust", "rs")),
        ("Cargo.toml", manifest.replace("{{sdk}}", FOLDER)),
        ("Cargo.lock", LOCK_FILE.to_owned()),
        (".gitignore", format!("/{FOLDER}\n/target\n")),
    ]
}

pub fn python_bot<G: Game>() -> String {
    source::<G>("python", "py")
}

fn source<G: Game>(folder: &str, extension: &str) -> String {
    let module = G::NAME.replace('-', "_");
    let value = find(&format!("{folder}/{module}.{extension}"));
    // A game that has no `value` of its own yet gets one that suits any.
    let value = value.unwrap_or_else(|| frame(&format!("{folder}/any_game.{extension}.in")));
    frame(&format!("{folder}/bot.{extension}.in"))
        .replace("{{value}}", value.trim_end())
        .replace("{{game}}", G::NAME)
        .replace("{{module}}", &module)
        .replace(
            "{{type}}",
            type_name::<G>().rsplit(':').next().unwrap_or_default(),
        )
}

fn find(name: &str) -> Option<&'static str> {
    let path = format!("sdk/templates/{name}");
    let found = TEMPLATES.iter().find(|(file, _)| *file == path);
    found.map(|(_, text)| *text)
}

fn frame(name: &str) -> &'static str {
    find(name).expect("the build script embeds every template")
}

/// A name that cargo takes, whatever the folder's. The prefix keeps it clear of keywords, of a
/// leading digit and of the crates that it depends on.
fn package_name(folder: &str) -> String {
    let words = folder.split(|c: char| !c.is_ascii_alphanumeric());
    let words = ["player"]
        .into_iter()
        .chain(words.filter(|word| !word.is_empty()));
    let mut name = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    name.truncate(MAX_PACKAGE_CHARS);
    name
}
