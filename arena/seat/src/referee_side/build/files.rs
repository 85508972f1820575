//! Copying a folder for a build.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::SystemTime;

/// Copies files and folders, but no link, nor an entry of `from` itself whose name is left out.
/// Files get this `time`, or keep their own, by which cargo knows what it need not compile again.
pub fn copy_folder(
    from: &Path,
    to: &Path,
    time: Option<SystemTime>,
    is_left_out: &dyn Fn(&str) -> bool,
) -> io::Result<()> {
    let mut waiting = vec![(from.to_owned(), to.to_owned())];
    while let Some((folder, copy)) = waiting.pop() {
        fs::create_dir_all(&copy)?;
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            let (name, file) = (entry.file_name(), entry.metadata()?);
            if folder == from && name.to_str().is_some_and(is_left_out) {
                continue;
            }
            if file.is_dir() {
                waiting.push((entry.path(), copy.join(name)));
            } else if file.is_file() {
                let mode = arena_os::mode(&file) & 0o777 | 0o600;
                let mut copy = arena_os::create_with_mode(&copy.join(name), mode)?;
                io::copy(&mut File::open(entry.path())?, &mut copy)?;
                copy.set_modified(time.map_or_else(|| file.modified(), Ok)?)?;
            }
        }
    }
    Ok(())
}
