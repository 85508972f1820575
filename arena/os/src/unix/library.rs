//! Shared libraries: building them, reading what they need, and loading them for good.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use object::elf::{self, FileHeader64};
use object::read::elf::{Dyn, FileHeader};
use object::{Endianness, ReadCache};

use crate::library::Linking;

/// The extension of the libraries that the arena builds.
pub const LIBRARY: &str = "so";
/// The usual names of the compilers for C and for C++.
pub const C_COMPILERS: [&str; 2] = ["cc", "c++"];
/// What the code of a library is compiled with.
pub const COMPILER_FLAGS: &[&str] = &["-fPIC"];
/// With these, a missing function is an error as a library is linked, and not when it loads.
pub const LINKER_FLAGS: &[&str] = if cfg!(target_os = "linux") {
    &["-Wl,-z,defs"]
} else {
    &[]
};
/// How the libraries begin that [`linking`] reads.
pub(crate) const MAGIC: &[u8] = b"\x7fELF\x02";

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

/// An error if the file is cut short, as linkers put the table of sections last.
pub(crate) fn linking(file: File) -> object::Result<Linking> {
    let data = &ReadCache::new(file);
    let header = FileHeader64::<Endianness>::parse(data)?;
    let endian = header.endian()?;
    let table = header.sections(endian, data)?.dynamic_table(endian, data)?;
    let mut linking = Linking {
        is_program: header.e_type(endian) == elf::ET_EXEC,
        needed: Vec::new(),
    };
    for entry in table.dynamics() {
        if entry.tag(endian) == elf::DT_FLAGS_1 {
            linking.is_program |= entry.val(endian) & elf::DF_1_PIE.0 != 0;
        } else if entry.tag(endian) == elf::DT_NEEDED {
            let name = entry.string(endian, *table.strings())?;
            linking.needed.push(String::from_utf8_lossy(name).into());
        }
    }
    Ok(linking)
}
