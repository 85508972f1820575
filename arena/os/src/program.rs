//! Finds programs, and writes commands, as a shell would.

use std::env;
use std::path::{self, Path, PathBuf};

/// Whether the program lies in one of the folders of PATH.
pub fn is_on_path(program: &Path) -> bool {
    let search_path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&search_path).any(|folder| program.parent() == Some(&folder))
}

/// The file that a shell would run. Links are kept, as a virtual environment depends on its own.
pub fn find_program(name: &Path) -> Result<PathBuf, String> {
    let shown = name.display();
    let is_path = name.to_string_lossy().contains(path::is_separator);
    let found = if is_path {
        // On Windows, its `.exe` may be left out.
        (name.is_file().then(|| name.to_owned())).or_else(|| which::which(name).ok())
    } else {
        which::which(name).ok()
    };
    match found {
        Some(found) => {
            path::absolute(found).map_err(|error| format!("cannot find {shown}: {error}"))
        }
        None if is_path => Err(format!("there is no program {shown}")),
        None if name.is_file() => Err(format!("{shown} is not on PATH; write ./{shown}")),
        None => Err(format!("there is no program {shown} on PATH")),
    }
}

/// Words as they are typed in a shell.
pub fn shell_words(words: &[String]) -> String {
    let words = words.iter().map(|word| crate::shell_word(word));
    words.collect::<Vec<_>>().join(" ")
}
