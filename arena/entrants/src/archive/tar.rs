//! Unpacks a tar archive, plain or compressed with gzip.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use tar::Archive;

use super::{
    MAX_ENTRIES, Member, UnpackError, ZipLimits, check_archive_size, check_totals, path_parts,
    strip_wrapping_folders, too_many_bytes, without_clutter, write_member,
};

/// Unlike a zip, a tar must be decompressed to get past its clutter. It may have this many times
/// the bytes that are unpacked.
const MAX_CLUTTER_FACTOR: u64 = 4;

fn damaged(error: io::Error) -> UnpackError {
    UnpackError::Refused(arena_core::text::printable(&format!(
        "it is not a tar archive, or is damaged ({:.100}); make it again",
        error.to_string()
    )))
}

fn open(archive: &Path, limits: ZipLimits) -> Result<Archive<Box<dyn Read>>, UnpackError> {
    let file = File::open(archive)?;
    check_archive_size(file.metadata()?.len(), limits)?;
    let mut file = BufReader::new(file);
    let most = limits
        .max_unpacked_bytes
        .saturating_mul(MAX_CLUTTER_FACTOR + 1);
    // Browsers decompress a download and keep its name, so the name does not tell.
    Ok(Archive::new(match file.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(file).take(most)),
        _ => Box::new(file),
    }))
}

fn list_members(archive: &Path, limits: ZipLimits) -> Result<Vec<Member>, UnpackError> {
    let (mut members, mut bytes) = (Vec::new(), 0u64);
    let mut tar = open(archive, limits)?;
    for (index, entry) in tar.entries().map_err(damaged)?.enumerate() {
        let entry = entry.map_err(damaged)?;
        bytes = bytes.saturating_add(entry.size());
        if bytes / MAX_CLUTTER_FACTOR > limits.max_unpacked_bytes {
            return Err(too_many_bytes("it unpacks to", limits.max_unpacked_bytes));
        }
        if index >= MAX_ENTRIES {
            let cause = format!("it lists more than {MAX_ENTRIES} files");
            return Err(UnpackError::TooLarge(cause));
        }
        let kind = entry.header().entry_type();
        let is_link = kind.is_symlink() || kind.is_hard_link();
        if is_link || kind.is_file() || kind.is_gnu_sparse() {
            members.push(Member {
                index,
                parts: path_parts(&String::from_utf8_lossy(&entry.path_bytes()))?,
                bytes: entry.size(),
                is_link,
            });
        }
    }
    Ok(without_clutter(members))
}

/// As [`super::unpack_archive`] does a zip.
pub fn unpack(archive: &Path, into: &Path, limits: ZipLimits) -> Result<(), UnpackError> {
    let mut members = list_members(archive, limits)?;
    check_totals(&members, limits)?;
    strip_wrapping_folders(&mut members);

    std::fs::create_dir_all(into)?;
    let (mut tar, mut members) = (open(archive, limits)?, members.iter().peekable());
    for (index, entry) in tar.entries().map_err(damaged)?.enumerate() {
        let mut entry = entry.map_err(damaged)?;
        if let Some(member) = members.next_if(|member| member.index == index) {
            let mode = entry.header().mode().ok();
            write_member(member, &mut entry, mode, into)?;
        }
    }
    Ok(())
}
