//! The names of files and folders that a bot's code holds.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use memchr::memmem;

use crate::files::{has_extension, is_library, is_python_file, name_of, stem_of};
use crate::python_file::imported_words;

/// A larger file is data, and is not searched for names.
const MAX_SEARCHED_BYTES: u64 = 64 << 20;
/// What may stand around a name in a path that is written in code.
const DELIMITERS: &[u8] = b"\"'`/\\";
/// Code with one of these may read any file.
const LISTING_CALLS: [&str; 5] = ["listdir(", "scandir(", "iterdir(", "os.walk(", "readdir"];

#[derive(Default)]
pub struct Mentions {
    /// Source code, settings and options.
    texts: Vec<Vec<u8>>,
    /// Compiled code, in which strings may follow each other with nothing between them.
    binaries: Vec<Vec<u8>>,
    imported: HashSet<String>,
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

/// Whether `word` is in one of the texts, between bytes that `fits` accepts.
fn occurs(texts: &[Vec<u8>], word: &str, fits: impl Fn(u8, u8) -> bool) -> bool {
    texts.iter().any(|text| {
        memmem::find_iter(text, word).any(|at| {
            let before = at.checked_sub(1).map_or(b' ', |before| text[before]);
            fits(before, text.get(at + word.len()).copied().unwrap_or(b' '))
        })
    })
}

impl Mentions {
    pub fn of_files(files: &[PathBuf]) -> Self {
        let mut mentions = Self::default();
        files.iter().for_each(|file| mentions.add_file(file));
        mentions
    }

    pub fn add_file(&mut self, file: &Path) {
        let is_small = |found: fs::Metadata| found.is_file() && found.len() <= MAX_SEARCHED_BYTES;
        let bytes = fs::metadata(file)
            .is_ok_and(is_small)
            .then(|| fs::read(file));
        let bytes = bytes.and_then(Result::ok).unwrap_or_default();
        if is_python_file(file) {
            let source = String::from_utf8_lossy(&bytes);
            (self.imported).extend(imported_words(&source).map(String::from));
        }
        if memchr::memchr(0, &bytes).is_some() {
            self.binaries.push(bytes);
        } else {
            self.texts.push(bytes);
        }
    }

    /// Adds the value of an option, or a word of a command.
    pub fn add_word(&mut self, word: &str) {
        self.texts.push(format!("'{word}'").into_bytes());
        self.imported
            .extend(word.split('.').next().map(String::from));
    }

    /// Whether the code imports this file or folder, or holds its name or a pattern for it.
    pub fn has(&self, path: &Path) -> bool {
        let (name, stem) = (name_of(path), stem_of(path));
        let is_quoted = |word: &str| {
            let fits = |before, after| DELIMITERS.contains(&before) && DELIMITERS.contains(&after);
            occurs(&self.texts, word, fits)
        };
        if path.is_dir() {
            let starts_path = |before, after| !is_name_byte(before) && after == b'/';
            return self.imported.contains(&name)
                || is_quoted(&name)
                || occurs(&self.texts, &name, starts_path);
        }
        let is_module = has_extension(path, &["py", "pyc", "so", "js", "mjs", "lua", "rb"]);
        let module = name.split('.').next().unwrap_or_default();
        let is_whole = |before, after| !is_name_byte(before) && !is_name_byte(after);
        let is_named = if name.contains('.') {
            occurs(&self.texts, &name, is_whole)
        } else {
            is_quoted(&name)
        };
        if is_module {
            let is_linked = name.starts_with("lib") && is_library(path);
            return is_named
                || self.imported.contains(module)
                || !is_library(path) && is_quoted(&stem)
                || is_linked && occurs(&self.binaries, &name, is_whole);
        }
        is_named || self.has_pattern_for(path) || name.contains('.') && self.is_in_binary(&name)
    }

    pub fn is_in_binary(&self, name: &str) -> bool {
        occurs(&self.binaries, name, |_, _| true)
    }

    /// Such as `*.npy`, `{size}.npy`, `%d.npy` or `name + ".npy"`.
    fn has_pattern_for(&self, path: &Path) -> bool {
        let Some(extension) = path.extension() else {
            return false;
        };
        let ends_quote = |_, after| b"\"'`".contains(&after);
        ["*", "}", "%d", "%s", "\"", "'"].iter().any(|start| {
            let pattern = format!("{start}.{}", extension.to_string_lossy());
            occurs(&self.texts, &pattern, ends_quote)
        })
    }

    pub fn lists_folders(&self) -> bool {
        (LISTING_CALLS.iter()).any(|call| occurs(&self.texts, call, |_, _| true))
    }
}
