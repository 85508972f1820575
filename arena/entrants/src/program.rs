//! Finds programs as a shell would.

use std::env;
use std::path::{self, Path, PathBuf};

pub fn is_on_path(program: &Path) -> bool {
    let search_path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&search_path).any(|folder| program.parent() == Some(&folder))
}

/// The file that a shell would run. Links are kept, as a virtual environment depends on its own.
pub fn find_program(name: &Path) -> Result<PathBuf, String> {
    let shown = name.display();
    let is_path = name.as_os_str().as_encoded_bytes().contains(&b'/');
    let found = if is_path {
        name.is_file().then(|| name.to_owned())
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
