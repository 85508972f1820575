//! Loads shared libraries, which are never unloaded.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};

/// Loads a library, and gives what it exports under a name, if anything.
///
/// # Safety
///
/// This runs the library's code, and `T` must be the type of the symbol.
pub unsafe fn load_symbol<T: Copy>(path: &Path, symbol: &str) -> io::Result<Option<T>> {
    // The system's loader expands `$LIB`, `$ORIGIN` and `$PLATFORM`, and has no way to escape them.
    let (held, path) = without_dollar(path)?;
    // SAFETY: the caller's promise. Binding every symbol now turns a missing one into an error
    // here, rather than a crash in some game.
    let library = unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) };
    let library = library.map_err(io::Error::other)?;
    // SAFETY: the caller's promise, and the library is never unloaded.
    let found = unsafe { library.get::<T>(symbol.as_bytes()) }.map(|found| *found);
    // The loader knows a library by its name, so the descriptor's number must not be used again.
    std::mem::forget((library, held));
    Ok(found.ok())
}

/// A name for the library with no `$` in it, and the file that must stay open for that name to hold.
fn without_dollar(path: &Path) -> io::Result<(Option<File>, PathBuf)> {
    let has_dollar = |path: &Path| path.as_os_str().as_encoded_bytes().contains(&b'$');
    if !has_dollar(path) || !cfg!(target_os = "linux") {
        return Ok((None, path.to_owned()));
    }
    // Going through the folder keeps the libraries beside this one within reach of `$ORIGIN`.
    let name = path
        .file_name()
        .map(Path::new)
        .filter(|name| !has_dollar(name));
    let held = File::open(name.and(path.parent()).unwrap_or(path))?;
    let mut alias = PathBuf::from(format!("/proc/self/fd/{}", held.as_raw_fd()));
    alias.extend(name);
    Ok((Some(held), alias))
}
