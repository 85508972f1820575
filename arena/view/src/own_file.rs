//! Tells a file that the arena wrote, and may write again, from one that a person wrote or changed.
//!
//! Each report and export has a seal near its start: a checksum of all that is around it.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use memchr::memmem;

/// Goes in a comment of the file. [`seal`] fills its digits in.
pub const BLANK_SEAL: &str = "arena checksum 00000000";
const DIGITS: usize = 8;
/// The seal, and what else tells whose a file is, lie within this many first bytes.
const START_BYTES: u64 = 2048;

/// What stands where a file is to go.
#[derive(Clone, Copy, PartialEq)]
pub enum Occupant {
    /// Nothing, an empty file, or one that is as the arena left it.
    Nobody,
    /// It looks like the arena's but has no seal, so it may have been changed.
    Unsealed,
    Person,
}

impl Occupant {
    /// `mark` is text that the arena puts near the start of such a file.
    pub fn of(path: &Path, mark: &str) -> io::Result<Self> {
        if !path.is_file() {
            return Ok(Self::Nobody);
        }
        let mut file = File::open(path)?;
        let start = start_of(&mut file)?;
        Ok(match checksum(&mut file, &start)? {
            Some((at, sum)) if start[at..].starts_with(sum.as_bytes()) => Self::Nobody,
            None if start.is_empty() => Self::Nobody,
            None if memmem::find(&start, mark.as_bytes()).is_some() => Self::Unsealed,
            _ => Self::Person,
        })
    }

    /// Copies an unsealed file to `NAME.1.bak`, or the next such name that is free, and gives that.
    pub fn keep(self, path: &Path) -> io::Result<Option<PathBuf>> {
        let numbered = |number: u32| {
            let mut name = path.as_os_str().to_owned();
            name.push(format!(".{number}.bak"));
            PathBuf::from(name)
        };
        let free = (1..).map(numbered).find(|name| !name.exists());
        let copy = free.filter(|_| self == Self::Unsealed);
        copy.map(|copy| fs::copy(path, &copy).map(|_| copy))
            .transpose()
    }
}

/// Fills in the [`BLANK_SEAL`] of a file that is written to its end.
pub fn seal(file: &mut File) -> io::Result<()> {
    let start = start_of(file)?;
    let (at, sum) = checksum(file, &start)?.ok_or(io::ErrorKind::InvalidData)?;
    file.seek(SeekFrom::Start(at as u64))?;
    file.write_all(sum.as_bytes())
}

fn start_of(file: &mut File) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    file.rewind()?;
    file.take(START_BYTES).read_to_end(&mut start)?;
    Ok(start)
}

/// Where the seal's digits are, and what they should be. `file` has been read up to `start`'s end.
fn checksum(file: &mut File, start: &[u8]) -> io::Result<Option<(usize, String)>> {
    let words = &BLANK_SEAL[..BLANK_SEAL.len() - DIGITS];
    let Some(at) = memmem::find(start, words.as_bytes()).map(|at| at + words.len()) else {
        return Ok(None);
    };
    let mut hasher = blake3::Hasher::new();
    hasher.update(&start[..at]);
    hasher.update(start.get(at + DIGITS..).unwrap_or_default());
    let sum = hasher.update_reader(file)?.finalize().to_hex();
    Ok(Some((at, sum[..DIGITS].to_owned())))
}
