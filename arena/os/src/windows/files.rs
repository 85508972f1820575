//! Files. They have no modes: a folder's own rules say who may read them.

use std::fs::{self, File, Metadata};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::ptr::{null, null_mut};
use std::time::{Duration, SystemTime};
use std::{io, thread};

use memmap2::MmapMut;
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION,
};
use windows_sys::Win32::Storage::FileSystem::{
    DELETE, FILE_BASIC_INFO, FILE_READ_ATTRIBUTES, FILE_WRITE_ATTRIBUTES, FileBasicInfo,
    GetDiskFreeSpaceExW, GetFileInformationByHandleEx,
};
use windows_sys::Win32::System::IO::DeviceIoControl;
use windows_sys::Win32::System::Ioctl::FSCTL_SET_SPARSE;

use super::library::LIBRARY;
use super::{check, is_error};
use crate::files::{LINK_NOTE, is_windows_name};

/// Windows counts time from 1601, in tenths of a microsecond.
const SECONDS_BEFORE_1970: u64 = 11_644_473_600;
/// A scanner for viruses or an indexer holds a new file for a moment.
const RETRY_PAUSES_MS: [u64; 6] = [0, 5, 20, 75, 200, 700];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub bytes: u64,
    created: i64,
    modified: i64,
    changed: i64,
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        let file = File::options()
            .access_mode(FILE_READ_ATTRIBUTES)
            .open(path)?;
        let mut times = FILE_BASIC_INFO::default();
        let (place, size) = ((&raw mut times).cast(), size_of_val(&times) as u32);
        // SAFETY: the pointer is to a local of that class and size.
        check(unsafe {
            GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, place, size)
        })?;
        Ok(Self {
            bytes: file.metadata()?.len(),
            created: times.CreationTime,
            modified: times.LastWriteTime,
            changed: times.ChangeTime,
        })
    }

    /// The clock of FAT moves in steps of two seconds.
    pub fn is_settled(&self) -> bool {
        let seconds = self.changed.max(self.modified).max(0) as u64 / 10_000_000;
        let settled = Duration::from_secs(seconds.saturating_sub(SECONDS_BEFORE_1970) + 3);
        SystemTime::UNIX_EPOCH + settled < SystemTime::now()
    }
}

pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

pub fn set_program(_: &File, _: bool) -> io::Result<()> {
    Ok(())
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    (path.extension()).is_some_and(|found| found.eq_ignore_ascii_case(wanted))
}

pub fn is_executable(path: &Path) -> bool {
    let mut extensions = ["bat", "cmd", "com", "exe"].iter();
    extensions.any(|wanted| has_extension(path, wanted)) && path.is_file()
}

pub fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}

pub fn mode(_: &Metadata) -> u32 {
    0o600
}

pub fn create_with_mode(path: &Path, _: u32) -> io::Result<File> {
    File::create_new(path)
}

pub fn make_private(_: &mut tempfile::Builder) {}

pub fn rename_over(from: &Path, to: &Path) -> io::Result<()> {
    let mut renamed = Ok(());
    for pause in RETRY_PAUSES_MS {
        thread::sleep(Duration::from_millis(pause));
        renamed = fs::rename(from, to);
        match &renamed {
            Err(error) if is_in_use(error) || is_error(error, &[ERROR_ACCESS_DENIED]) => {}
            _ => return renamed,
        }
        if has_extension(to, LIBRARY) && move_aside(to).is_ok() {
            return fs::rename(from, to);
        }
    }
    // A rename says only that access is denied.
    let opened = File::options().access_mode(DELETE).share_mode(0).open(to);
    opened.err().filter(is_in_use).map_or(renamed, Err)
}

/// A library that is loaded cannot be replaced, but can be given another name. The first such name
/// that is no longer in use serves again.
fn move_aside(library: &Path) -> io::Result<()> {
    let name = library.file_name().unwrap_or_default().display();
    let mut places = (0..100).map(|n| library.with_file_name(format!(".{name}.{n}.old")));
    let free = places.find(|place| !place.exists() || fs::remove_file(place).is_ok());
    fs::rename(library, free.ok_or(io::ErrorKind::ResourceBusy)?)
}

pub fn is_in_use(error: &io::Error) -> bool {
    is_error(error, &[ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION])
}

pub fn is_file_name(name: &str) -> bool {
    is_windows_name(name)
}

/// The file system keeps a journal of folders' entries.
pub fn sync(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    File::options().write(true).open(path)?.sync_all()
}

pub fn touch(path: &Path) -> io::Result<()> {
    let file = File::options()
        .access_mode(FILE_WRITE_ATTRIBUTES)
        .open(path)?;
    file.set_modified(SystemTime::now())
}

/// A temporary file stays in memory while there is room. Memory with no file would all count
/// against the machine's limit at once.
pub fn shared_memory(bytes: usize) -> io::Result<File> {
    let file = tempfile::tempfile()?;
    let (handle, sparse) = (file.as_raw_handle(), FSCTL_SET_SPARSE);
    // Where this fails, the file only takes more room.
    // SAFETY: this request reads nothing, and writes only a count to a temporary.
    unsafe { DeviceIoControl(handle, sparse, null(), 0, null_mut(), 0, &mut 0, null_mut()) };
    file.set_len(bytes as u64)?;
    Ok(file)
}

pub fn sparse_memory(bytes: usize) -> io::Result<MmapMut> {
    // SAFETY: no other process can open the file.
    unsafe { MmapMut::map_mut(&shared_memory(bytes)?) }
}

/// A real link needs a privilege, so this is a file that names its target.
pub fn link(target: impl AsRef<Path>, link: &Path) -> io::Result<()> {
    fs::write(link, format!("{LINK_NOTE}{}\n", target.as_ref().display()))
}

pub fn bytes_on_disk(file: &Metadata) -> u64 {
    file.len()
}

pub fn free_bytes(folder: &Path) -> io::Result<u64> {
    let wide: Vec<u16> = folder.as_os_str().encode_wide().chain([0]).collect();
    let mut free = 0;
    // SAFETY: the name ends in a zero, and the one other pointer that is not null is to a local.
    check(unsafe { GetDiskFreeSpaceExW(wide.as_ptr(), &mut free, null_mut(), null_mut()) })?;
    Ok(free)
}
