//! DLLs: building them, reading what they need, and loading them for good.

use std::fs::File;
use std::io;
use std::path::{self, Path};

use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
use object::read::pe::{ImageNtHeaders, PeFile};
use object::{FileKind, LittleEndian, ReadCache, pe};

use crate::library::Linking;

pub const LIBRARY: &str = "dll";
pub const C_COMPILERS: [&str; 2] = ["gcc", "g++"];
pub const COMPILER_FLAGS: &[&str] = &[];
/// The compiler's own DLLs are on PATH only in its own shell.
pub const LINKER_FLAGS: &[&str] = &["-static"];
pub(crate) const MAGIC: &[u8] = b"MZ";

pub unsafe fn load_symbol<T: Copy>(path: &Path, symbol: &str) -> io::Result<Option<T>> {
    // The flag has it look for the DLLs that it needs beside itself.
    let (path, flag) = (path::absolute(path)?, LOAD_WITH_ALTERED_SEARCH_PATH);
    // SAFETY: the caller's promise.
    let library = unsafe { Library::load_with_flags(path, flag) }.map_err(|error| {
        let cause = std::error::Error::source(&error).unwrap_or(&error);
        io::Error::other(cause.to_string())
    })?;
    // SAFETY: the caller's promise, and the library is never unloaded.
    let found = unsafe { library.get::<T>(symbol.as_bytes()) }.map(|found| *found);
    std::mem::forget(library);
    Ok(found.ok())
}

/// An error if the file is cut short.
pub(crate) fn linking(file: File) -> object::Result<Linking> {
    let data = &ReadCache::new(file);
    match FileKind::parse(data)? {
        FileKind::Pe32 => linking_of::<pe::ImageNtHeaders32>(data),
        _ => linking_of::<pe::ImageNtHeaders64>(data),
    }
}

fn linking_of<H: ImageNtHeaders>(data: &ReadCache<File>) -> object::Result<Linking> {
    let file = PeFile::<H, _>::parse(data)?;
    if let Some(last) = file.section_table().iter().last() {
        last.pe_data(data)?;
    }
    let flags = file.nt_headers().file_header().characteristics;
    let mut linking = Linking {
        is_program: !flags.get(LittleEndian).contains(pe::IMAGE_FILE_DLL),
        needed: Vec::new(),
    };
    if let Some(table) = file.import_table()? {
        for library in table.descriptors()? {
            let name = table.name(library?.name.get(LittleEndian))?;
            linking.needed.push(String::from_utf8_lossy(name).into());
        }
    }
    Ok(linking)
}
