//! What the user's shell does, or here leaves to each program: commands, their words, and the
//! environment.

use std::env;
use std::ffi::OsString;
use std::path::Path;

/// `python3` is as a rule a stub that opens the Store. So may `python` be, which then fails its trial.
pub const PYTHON_NAMES: &[&str] = &["python", "py"];
pub const SYSTEM_VARIABLES: &[&str] = &[
    "APPDATA",
    "COMSPEC",
    "LOCALAPPDATA",
    "NUMBER_OF_PROCESSORS",
    "PATH",
    "PATHEXT",
    "PROCESSOR_ARCHITECTURE",
    "PROGRAMDATA",
    "PROGRAMFILES",
    "SYSTEMDRIVE",
    "SYSTEMROOT",
    "TEMP",
    "TMP",
    "TZ",
    "USERNAME",
    "USERPROFILE",
    "WINDIR",
];
pub const TEMP_VARIABLES: &[&str] = &["TEMP", "TMP", "TMPDIR"];

/// No name of a file holds `*` or `?`, so they are wildcards even in quotes, which a path with a
/// space needs. A word that matches nothing stays as it is.
pub fn arguments() -> Vec<OsString> {
    let options = glob::MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    let expand = |word: OsString| {
        let pattern = word.to_str().filter(|word| word.contains(['*', '?']));
        let found = pattern.and_then(|it| glob::glob_with(&it.replace('[', "[[]"), options).ok());
        let found = found.into_iter().flatten().flatten();
        let found: Vec<OsString> = found.map(OsString::from).collect();
        if found.is_empty() { vec![word] } else { found }
    };
    env::args_os().flat_map(expand).collect()
}

/// Either kind of quote holds a word together, and a backslash is only part of a path.
pub fn split_words(command: &str) -> Option<Vec<String>> {
    let words = shlex::split(&command.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

pub fn shell_path(path: &Path) -> String {
    shell_word(&path.to_string_lossy())
}

/// For both `cmd` and PowerShell.
pub fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || r"-_./\:=+".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    // Backslashes before the last quote would escape it.
    let ending = &word[word.trim_end_matches('\\').len()..];
    format!("\"{}{ending}\"", word.replace('"', "\"\""))
}
