//! Unpacks an archive that someone else made.

mod tar;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use arena_core::text::printable;
use arena_os as os;
use unicode_normalization::UnicodeNormalization;
use zip::result::ZipError;
use zip::{SUPPORTED_COMPRESSION_METHODS, ZipArchive};

use crate::files::{TOOL_FOLDER_MARKS, has_extension, is_clutter};

/// The extension of the empty file that stands where an archive had a link.
pub const LINK_MARK: &str = "was-a-link";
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
    pub fn for_class(self) -> Self {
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
        Self::Refused(printable(&format!("{name:.200} in the archive {cause}")))
    }
}

impl From<ZipError> for UnpackError {
    fn from(error: ZipError) -> Self {
        Self::Refused(format!(
            "it is not a zip, or is damaged ({error}); zip it again"
        ))
    }
}

/// A file of the archive that is to be unpacked.
struct Member {
    index: usize,
    /// Its path, as plain names.
    parts: Vec<String>,
    bytes: u64,
    is_link: bool,
}

/// Unpacks `archive` into the folder `into`, which is made if need be and should be empty.
///
/// Folders that only wrap all the rest are stripped. Hidden files, `__MACOSX`, `__pycache__`,
/// virtual environments and Cargo's `target` are dropped. Links, paths that lead out of the folder
/// and passwords are refused, before anything is written. After an error, discard the folder.
pub fn unpack_zip(archive: &Path, into: &Path, limits: ZipLimits) -> Result<(), UnpackError> {
    unpack_zip_with(archive, into, limits, |link| {
        Err(UnpackError::about(
            link,
            "is a link; put the file itself there",
        ))
    })
}

/// As [`unpack_zip`], for a tar archive too. A link only leaves an empty file, as one student's
/// must not cost a whole class its export.
pub fn unpack_archive(archive: &Path, into: &Path, limits: ZipLimits) -> Result<(), UnpackError> {
    let mut start = Vec::new();
    File::open(archive)?.take(4).read_to_end(&mut start)?;
    if has_extension(archive, &["zip"]) || matches!(start[..], [b'P', b'K', 3 | 5, 4 | 6]) {
        unpack_zip_with(archive, into, limits, |_| Ok(()))
    } else {
        tar::unpack(archive, into, limits)
    }
}

fn unpack_zip_with(
    archive: &Path,
    into: &Path,
    limits: ZipLimits,
    check_link: fn(&str) -> Result<(), UnpackError>,
) -> Result<(), UnpackError> {
    let file = File::open(archive)?;
    check_archive_size(file.metadata()?.len(), limits)?;
    let mut zip = ZipArchive::new(BufReader::new(file))?;
    let mut members = list_members(&zip)?;
    check_totals(&members, limits)?;
    check_members(&zip, &members, check_link)?;
    strip_wrapping_folders(&mut members);

    fs::create_dir_all(into)?;
    for member in &members {
        let mut content = zip.by_index(member.index)?;
        let mode = content.unix_mode();
        write_member(member, &mut content, mode, into)?;
    }
    Ok(())
}

fn write_member(
    member: &Member,
    content: &mut impl Read,
    mode: Option<u32>,
    into: &Path,
) -> Result<(), UnpackError> {
    let name = member.parts.join("/");
    let path = match member.is_link {
        true => into.join(format!("{name}.{LINK_MARK}")),
        false => into.join(&name),
    };
    let is_program = mode.is_some_and(|mode| mode & 0o100 != 0);
    let mut file = create(&path, is_program).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists
        | io::ErrorKind::NotADirectory
        | io::ErrorKind::IsADirectory => UnpackError::about(&name, "is there twice; zip it again"),
        _ => error.into(),
    })?;
    if member.is_link {
        return Ok(());
    }
    copy_exactly(content, &mut file, member.bytes, &name)
}

pub(crate) fn check_archive_size(bytes: u64, limits: ZipLimits) -> Result<(), UnpackError> {
    if bytes > limits.max_archive_bytes {
        return Err(too_many_bytes("the archive has", limits.max_archive_bytes));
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
        if !name.ends_with(['/', '\\']) {
            let entry = zip.by_index_data(index)?;
            members.push(Member {
                index,
                parts,
                bytes: entry.size(),
                is_link: entry.is_symlink(),
            });
        }
    }
    Ok(without_clutter(members))
}

fn without_clutter(mut members: Vec<Member>) -> Vec<Member> {
    members.retain(|it| !it.parts.is_empty() && !it.parts.iter().any(|part| is_clutter(part)));
    let tool_folder = |member: &Member| {
        let (name, folder) = member.parts.split_last()?;
        (TOOL_FOLDER_MARKS.contains(&&**name) && !folder.is_empty()).then(|| folder.to_vec())
    };
    let tool_folders: HashSet<Vec<String>> = members.iter().filter_map(tool_folder).collect();
    members.retain(|Member { parts, .. }| {
        !(1..parts.len()).any(|depth| tool_folders.contains(&parts[..depth]))
    });
    members
}

/// Some Windows tools write `\` between folders. A Mac stores `è` as `e` and an accent, where code
/// that opens the file has one character.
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
    if !parts.iter().all(|part| os::is_file_name(part)) {
        let cause = "has a name that no file can have on this system; rename it";
        return Err(UnpackError::about(name, cause));
    }
    Ok(parts.iter().map(|part| part.nfc().collect()).collect())
}

fn check_totals(members: &[Member], limits: ZipLimits) -> Result<(), UnpackError> {
    if members.len() > limits.max_files {
        let cause = format!("the archive holds more than {} files", limits.max_files);
        return Err(UnpackError::TooLarge(cause));
    }
    let bytes = members.iter().map(|member| member.bytes);
    if bytes.fold(0, u64::saturating_add) > limits.max_unpacked_bytes {
        let max = limits.max_unpacked_bytes;
        return Err(too_many_bytes("the archive unpacks to", max));
    }
    Ok(())
}

fn check_members(
    zip: &ZipArchive<BufReader<File>>,
    members: &[Member],
    check_link: fn(&str) -> Result<(), UnpackError>,
) -> Result<(), UnpackError> {
    for member in members {
        let (entry, name) = (zip.by_index_data(member.index)?, member.parts.join("/"));
        if member.is_link {
            check_link(&name)?;
        }
        if entry.encrypted() {
            let cause = "needs a password; zip it without one";
            return Err(UnpackError::about(&name, cause));
        }
        if !SUPPORTED_COMPRESSION_METHODS.contains(&entry.compression()) {
            let cause = "is not compressed with Deflate; zip it again with the usual settings";
            return Err(UnpackError::about(&name, cause));
        }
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
    let file = File::create_new(path)?;
    os::set_program(&file, is_program).map(|()| file)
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
