//! What a Python file seems to be, from its text alone: nothing here runs it.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::files::{ENTRY_FILES, name_of, stem_of};

/// The course's modules, which students keep beside their agents.
const COURSE_MODULES: [&str; 3] = ["Backgammon.py", "BG_Competition.py", "flipped_agent.py"];
/// Only so much of a file is looked at.
const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// Whether the file has one of the two names that mark a folder as one bot.
pub fn has_entry_name(path: &Path) -> bool {
    ENTRY_FILES.contains(&&*name_of(path).to_lowercase())
}

pub fn has_test_name(path: &Path) -> bool {
    let stem = stem_of(path).to_lowercase();
    stem.starts_with("test_")
        || stem.ends_with("_test")
        || matches!(&*stem, "test" | "tests" | "conftest")
}

/// Whether the file's name says that it is no bot.
pub fn has_helper_name(path: &Path) -> bool {
    let name = name_of(path);
    name.starts_with('_') || COURSE_MODULES.contains(&&*name)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty())
}

/// Every word of the lines that import something.
fn imported_words(source: &str) -> impl Iterator<Item = &str> {
    let code = source.lines().filter_map(|line| line.split('#').next());
    let imports = code.filter(|line| line.contains("import") && words(line).any(|w| w == "import"));
    imports.flat_map(words)
}

/// A file that cannot be read seems empty. Loading it will say why.
pub fn read_source(path: &Path) -> String {
    let mut bytes = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|f| f.take(MAX_SOURCE_BYTES).read_to_end(&mut bytes));
    }
    // A bot in UTF-16 is then still found, and its author is told.
    bytes.retain(|&byte| !matches!(byte, 0 | 0xfe | 0xff));
    String::from_utf8_lossy(&bytes).replace(['\r', '\u{feff}'], "\n")
}

pub struct PythonFile {
    pub path: PathBuf,
    /// Whether it has a method `choose`, or the function of a course's or Kaggle's agent.
    pub defines_bot: bool,
    source: String,
    imported: HashSet<String>,
    classes: Vec<String>,
    base_classes: Vec<String>,
}

impl PythonFile {
    pub fn read(path: &Path) -> Self {
        Self::parse(path, &read_source(path))
    }

    pub fn parse(path: &Path, source: &str) -> Self {
        let mut file = Self {
            path: path.into(),
            defines_bot: false,
            source: source.to_owned(),
            imported: imported_words(source).map(String::from).collect(),
            classes: Vec::new(),
            base_classes: Vec::new(),
        };
        for line in source.lines() {
            let (mut words, is_indented) = (words(line), line.starts_with([' ', '\t']));
            match (words.next(), words.next()) {
                (Some("def"), Some("choose" | "choose_batch")) if is_indented => {
                    file.defines_bot = true
                }
                (Some("def"), Some("action" | "agent" | "my_agent")) if !is_indented => {
                    file.defines_bot = true
                }
                (Some("def"), Some("act")) if !is_indented => {
                    file.defines_bot |= words.next().is_some_and(|first| first.starts_with("obs"))
                }
                (Some("class"), Some(name)) => {
                    file.classes.push(name.to_owned());
                    file.base_classes.extend(words.map(String::from));
                }
                _ => {}
            }
        }
        file
    }

    pub fn imports(&self, other: &Self) -> bool {
        self.path != other.path && self.imported.contains(&stem_of(&other.path))
    }

    /// Whether it imports this file or folder, or has a string that begins with its name.
    pub fn uses(&self, path: &Path) -> bool {
        let name = name_of(path);
        let starts_path = |(at, _): (usize, &str)| {
            self.source[..at].ends_with(['"', '\'', '/'])
                && self.source[at + name.len()..].starts_with(['"', '\'', '/'])
        };
        (name.split('.').next()).is_some_and(|module| self.imported.contains(module))
            || self.source.match_indices(&name).any(starts_path)
    }

    /// Whether it defines a bot, or a subclass of one that it imports from among `files`.
    pub fn is_bot(&self, files: &[Self]) -> bool {
        let extends = |other: &Self| {
            other.defines_bot
                && self.imports(other)
                && (other.classes.iter()).any(|class| self.base_classes.contains(class))
        };
        self.defines_bot || files.iter().any(extends)
    }
}
