//! Files: who may read them, whether they have changed, links, and room on the disk.

use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::time::{Duration, SystemTime};

use memmap2::{MmapMut, MmapOptions};

/// What tells that a file has been written to, far more cheaply than its hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    /// The length of the file.
    pub bytes: u64,
    inode: u64,
    modified: (i64, i64),
    /// Unlike the time of the last write, no program can set this back.
    changed: (i64, i64),
}

impl Stamp {
    /// The stamp that a file has now.
    pub fn of(path: &Path) -> io::Result<Self> {
        let file = fs::metadata(path)?;
        Ok(Self {
            bytes: file.len(),
            inode: file.ino(),
            modified: (file.mtime(), file.mtime_nsec()),
            changed: (file.ctime(), file.ctime_nsec()),
        })
    }

    /// Whether any write from now on gives another stamp. A file system's clock moves in steps,
    /// which are up to two seconds long where it counts no fractions.
    pub fn is_settled(&self) -> bool {
        let (seconds, nanoseconds) = self.changed;
        let step = Duration::from_millis(if nanoseconds == 0 { 2000 } else { 20 });
        let changed = Duration::new(seconds.max(0) as u64, nanoseconds as u32);
        SystemTime::UNIX_EPOCH + changed + step < SystemTime::now()
    }
}

/// Makes a folder, and those above it, that only this user can read.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Lets a file be read, and run if it is a program.
pub fn set_program(file: &File, is_program: bool) -> io::Result<()> {
    file.set_permissions(Permissions::from_mode(if is_program {
        0o755
    } else {
        0o644
    }))
}

/// Whether the path is a file that may be run.
pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0)
}

/// Gives a file or a folder this [`mode`].
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// A file's permissions in the octal notation of `chmod`.
pub fn mode(file: &Metadata) -> u32 {
    file.mode()
}

/// Makes a file that does not exist yet, with the [`mode`] that is given, less the umask.
pub fn create_with_mode(path: &Path, mode: u32) -> io::Result<File> {
    (File::options().read(true).write(true).create_new(true))
        .mode(mode)
        .open(path)
}

/// Has a builder make a folder that only this user can read.
pub fn make_private(builder: &mut tempfile::Builder) {
    builder.permissions(Permissions::from_mode(0o700));
}

/// Gives a file another name in one step, in place of any file that has it.
pub fn rename_over(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Whether a file cannot be changed because another program has it open.
pub fn is_in_use(_: &io::Error) -> bool {
    false
}

/// Whether a file can have this name, which holds no separator.
pub fn is_file_name(_: &str) -> bool {
    true
}

/// Puts a file, or a folder's list of entries, on the disk.
pub fn sync(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

/// Makes now the time of a file's last change.
pub fn touch(path: &Path) -> io::Result<()> {
    File::open(path)?.set_modified(SystemTime::now())
}

/// Zeros that cost memory only where they are written.
pub fn sparse_memory(bytes: usize) -> io::Result<MmapMut> {
    MmapOptions::new().len(bytes).no_reserve_swap().map_anon()
}

/// Makes a link that [`follow_links`](crate::follow_links) follows, as does the system here.
pub fn link(target: impl AsRef<Path>, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// The room that a file takes, which holes in it do not add to.
pub fn bytes_on_disk(file: &Metadata) -> u64 {
    512 * file.blocks()
}

/// The room on a folder's disk.
pub fn free_bytes(folder: &Path) -> io::Result<u64> {
    let disk = rustix::fs::statvfs(folder)?;
    Ok(disk.f_bavail.saturating_mul(disk.f_frsize))
}
