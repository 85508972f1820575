//! What the user's shell does: commands, their words, and the environment.

use std::env;
use std::ffi::OsString;
use std::path::Path;

/// The names that Python has on PATH, in the order to try them.
pub const PYTHON_NAMES: &[&str] = &["python3"];
/// The variables without which programs do not work.
pub const SYSTEM_VARIABLES: &[&str] = &[
    "HOME",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "LD_LIBRARY_PATH",
    "PATH",
    "TZ",
];
/// The variables that name the folder for temporary files.
pub const TEMP_VARIABLES: &[&str] = &["TMPDIR"];

/// This process's arguments, with wildcards expanded, as the shell has done here.
pub fn arguments() -> Vec<OsString> {
    env::args_os().collect()
}

/// The words of a command, with nothing expanded. `None` if a quote is not closed.
pub fn split_words(command: &str) -> Option<Vec<String>> {
    shlex::split(command)
}

/// As [`shell_word`], for a path that need not be UTF-8.
pub fn shell_path(path: &Path) -> String {
    let chunks = path.as_os_str().as_encoded_bytes().utf8_chunks();
    let quote = |chunk: std::str::Utf8Chunk| {
        let bytes = chunk.invalid().iter();
        let bytes = bytes.map(|byte| format!("\"$(printf '\\{byte:o}')\""));
        shell_word(chunk.valid()) + &bytes.collect::<String>()
    };
    path.to_str()
        .map_or_else(|| chunks.map(quote).collect(), shell_word)
}

/// One word of a command that the user may paste into a shell.
pub fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:=,+@%".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        shlex::try_quote(word).map_or_else(|_| word.escape_debug().to_string(), String::from)
    }
}
