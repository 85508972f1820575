//! Unpacks a zip that someone else made.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use arena_core::text::printable;
use zip::result::ZipError;
use zip::{SUPPORTED_COMPRESSION_METHODS, ZipArchive};

use crate::files::{TOOL_FOLDER_MARKS, is_clutter};

/// Of all that a zip lists, clutter included. A virtual environment alone may have 50,000 files.
const MAX_ENTRIES: usize = 1_000_000;
const MAX_DEPTH: usize = 32;
const MAX_NAME_BYTES: usize = 255;

/// How large a zip may be. What is dropped as clutter counts only towards `max_archive_bytes`.
#[derive(Clone, Copy, Debug)]
pub struct ZipLimits {
    /// The size of the zip itself.
    pub max_archive_bytes: u64,
    /// The size of all its files together, once unpacked.
    pub max_unpacked_bytes: u64,
    /// The number of its files.
    pub max_files: usize,
}

impl Default for ZipLimits {
    /// The limits for one bot.
    fn default() -> Self {
        Self {
            max_archive_bytes: 512 << 20,
            max_unpacked_bytes: 1 << 30,
            max_files: 10_000,
        }
    }
}

impl ZipLimits {
    /// The limits for a zip of a whole class, where these are one bot's.
    pub(crate) fn for_class(self) -> Self {
        Self {
            max_archive_bytes: self.max_archive_bytes.saturating_mul(16),
            max_unpacked_bytes: self.max_unpacked_bytes.saturating_mul(16),
            max_files: self.max_files.saturating_mul(16),
        }
    }
}

/// Why a zip was not unpacked. Its text gives the cause and the remedy, and no local path.
#[derive(Debug, thiserror::Error)]
pub enum UnpackError {
    /// It is past one of the [`ZipLimits`].
    #[error("{0}; leave out what the bot does not need")]
    TooLarge(String),
    /// It is no zip, is damaged, or holds what may not be unpacked.
    #[error("{0}")]
    Refused(String),
    /// This machine failed, as when its disk is full.
    #[error("cannot unpack it: {0}")]
    Io(#[from] io::Error),
}

impl UnpackError {
    /// Whether the zip is past one of the [`ZipLimits`].
    pub fn is_too_large(&self) -> bool {
        matches!(self, Self::TooLarge(_))
    }

    fn about(name: &str, cause: &str) -> Self {
        Self::Refused(printable(&format!("{name:.200} in the zip {cause}")))
    }
}

impl From<ZipError> for UnpackError {
    fn from(error: ZipError) -> Self {
        Self::Refused(format!(
            "it is not a zip, or is damaged ({error}); zip it again"
        ))
    }
}

/// A file of the zip that is to be unpacked.
struct Member {
    index: usize,
    /// Its path, as plain names.
    parts: Vec<String>,
}

/// Unpacks `archive` into the folder `into`, which is made if need be and should be empty.
///
/// Folders that only wrap all the rest are stripped. Hidden files, `__MACOSX`, `__pycache__`,
/// virtual environments and Cargo's `target` are dropped. Links, paths that lead out of the folder
/// and passwords are refused, before anything is written. After an error, discard the folder.
pub fn unpack_zip(archive: &Path, into: &Path, limits: ZipLimits) -> Result<(), UnpackError> {
    let file = File::open(archive)?;
    check_archive_size(file.metadata()?.len(), limits)?;
    let mut zip = ZipArchive::new(BufReader::new(file))?;
    let mut members = list_members(&zip)?;
    check_members(&zip, &members, limits)?;
    strip_wrapping_folders(&mut members);

    fs::create_dir_all(into)?;
    for member in &members {
        let mut content = zip.by_index(member.index)?;
        let name = member.parts.join("/");
        let is_program = content.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let path: PathBuf = into.join(&name);
        let mut file = create(&path, is_program).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists
            | io::ErrorKind::NotADirectory
            | io::ErrorKind::IsADirectory => {
                UnpackError::about(&name, "is there twice; zip it again")
            }
            _ => error.into(),
        })?;
        let size = content.size();
        copy_exactly(&mut content, &mut file, size, &name)?;
    }
    Ok(())
}

pub(crate) fn check_archive_size(bytes: u64, limits: ZipLimits) -> Result<(), UnpackError> {
    if bytes > limits.max_archive_bytes {
        return Err(too_many_bytes("the zip has", limits.max_archive_bytes));
    }
    Ok(())
}

fn too_many_bytes(subject: &str, max: u64) -> UnpackError {
    UnpackError::TooLarge(match max >> 20 {
        0 => format!("{subject} more than {max} bytes"),
        mebibytes => format!("{subject} more than {mebibytes} MiB"),
    })
}

/// The zip's files, less its clutter.
fn list_members(zip: &ZipArchive<BufReader<File>>) -> Result<Vec<Member>, UnpackError> {
    if zip.len() > MAX_ENTRIES {
        let cause = format!("the zip lists more than {MAX_ENTRIES} files");
        return Err(UnpackError::TooLarge(cause));
    }
    let mut members = Vec::new();
    for (index, name) in zip.file_names().enumerate() {
        let name = name?;
        let parts = path_parts(&name)?;
        let is_folder = name.ends_with(['/', '\\']) || parts.is_empty();
        if !is_folder && !parts.iter().any(|part| is_clutter(part)) {
            members.push(Member { index, parts });
        }
    }
    let tool_folder = |member: &Member| {
        let (name, folder) = member.parts.split_last()?;
        (TOOL_FOLDER_MARKS.contains(&&**name) && !folder.is_empty()).then(|| folder.to_vec())
    };
    let tool_folders: HashSet<Vec<String>> = members.iter().filter_map(tool_folder).collect();
    members.retain(|Member { parts, .. }| {
        !(1..parts.len()).any(|depth| tool_folders.contains(&parts[..depth]))
    });
    Ok(members)
}

/// Some Windows tools write `\` between folders.
fn path_parts(name: &str) -> Result<Vec<String>, UnpackError> {
    let parts = name.split(['/', '\\']);
    let parts: Vec<&str> = parts.filter(|part| !matches!(*part, "" | ".")).collect();
    let has_drive = parts.first().is_some_and(|first| first.ends_with(':'));
    let is_absolute = has_drive || name.starts_with(['/', '\\']) && !parts.is_empty();
    if is_absolute || parts.contains(&"..") {
        let cause = "leads out of its folder; zip the bot's folder itself";
        return Err(UnpackError::about(name, cause));
    }
    let is_too_long = name.len() > 4 * MAX_NAME_BYTES
        || parts.iter().any(|part| part.len() > MAX_NAME_BYTES)
        || parts.len() > MAX_DEPTH;
    if is_too_long || name.contains('\0') {
        let cause = "has too long or too deep a path, or a zero byte in it; rename it";
        return Err(UnpackError::about(name, cause));
    }
    Ok(parts.into_iter().map(String::from).collect())
}

fn check_members(
    zip: &ZipArchive<BufReader<File>>,
    members: &[Member],
    limits: ZipLimits,
) -> Result<(), UnpackError> {
    if members.len() > limits.max_files {
        let cause = format!("the zip holds more than {} files", limits.max_files);
        return Err(UnpackError::TooLarge(cause));
    }
    let mut bytes = 0u64;
    for member in members {
        let (entry, name) = (zip.by_index_data(member.index)?, member.parts.join("/"));
        if entry.is_symlink() {
            let cause = "is a link; put the file itself there";
            return Err(UnpackError::about(&name, cause));
        }
        if entry.encrypted() {
            let cause = "needs a password; zip it without one";
            return Err(UnpackError::about(&name, cause));
        }
        if !SUPPORTED_COMPRESSION_METHODS.contains(&entry.compression()) {
            let cause = "is not compressed with Deflate; zip it again with the usual settings";
            return Err(UnpackError::about(&name, cause));
        }
        bytes = bytes.saturating_add(entry.size());
    }
    if bytes > limits.max_unpacked_bytes {
        let max = limits.max_unpacked_bytes;
        return Err(too_many_bytes("the zip unpacks to", max));
    }
    Ok(())
}

fn strip_wrapping_folders(members: &mut [Member]) {
    while let Some(first) = members.first().map(|member| member.parts[0].clone()) {
        let is_inside = |member: &Member| member.parts.len() > 1 && member.parts[0] == first;
        if !members.iter().all(is_inside) {
            return;
        }
        for member in members.iter_mut() {
            member.parts.remove(0);
        }
    }
}

fn create(path: &Path, is_program: bool) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mode = if is_program { 0o755 } else { 0o644 };
    let mut options = File::options();
    options.write(true).create_new(true).mode(mode).open(path)
}

/// The limits were checked against the sizes that the zip states, so it is held to them.
fn copy_exactly(
    content: &mut impl Read,
    file: &mut File,
    size: u64,
    name: &str,
) -> Result<(), UnpackError> {
    let damaged = || UnpackError::about(name, "is damaged; zip it again");
    let (mut buffer, mut left) = (vec![0; 1 << 16], size);
    loop {
        let count = content.read(&mut buffer).map_err(|_| damaged())?;
        if count == 0 {
            return (left == 0).then_some(()).ok_or_else(damaged);
        }
        left = left.checked_sub(count as u64).ok_or_else(damaged)?;
        file.write_all(&buffer[..count])?;
    }
}
