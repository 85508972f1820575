//! Files that people hand in for a bot, and that are none as they stand.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::archive::LINK_MARK;
use crate::files::{has_extension, is_archive, is_python_file, name_of, stem_of};

const CLOSED_ARCHIVES: &[&str] = &["7z", "bz2", "gz", "rar", "tbz2", "txz", "xz", "zst"];

/// Whether this is an archive of a kind that the arena does not open.
pub fn is_closed_archive(path: &Path) -> bool {
    has_extension(path, CLOSED_ARCHIVES) && !is_archive(path)
}

pub fn is_notebook(path: &Path) -> bool {
    has_extension(path, &["ipynb"])
}

/// Whether this is such as `bot.py.txt`, which Windows shows as `bot.py`.
pub fn is_misnamed_python(path: &Path) -> bool {
    has_extension(path, &["txt", "rtf"]) && is_python_file(stem_of(path).as_ref())
}

fn is_utf_16(path: &Path) -> bool {
    let mut start = [0; 2];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && matches!(start, [0xff, 0xfe] | [0xfe, 0xff] | [0, _] | [_, 0])
}

/// The cause and the remedy, if the kind of file tells why it cannot play.
pub fn why_unplayable(path: &Path) -> Option<String> {
    let (name, stem) = (name_of(path), stem_of(path));
    Some(if has_extension(path, &[LINK_MARK]) {
        format!("{stem} is a link; put the file itself there")
    } else if is_closed_archive(path) {
        format!("{name} is an archive that the arena cannot open; make a .zip or a .tar.gz")
    } else if is_misnamed_python(path) {
        format!("{name} has an extension after `.py`; save it as plain text, named {stem}")
    } else if is_python_file(path) && is_utf_16(path) {
        format!("{name} is saved as UTF-16, which Python does not read; save it as UTF-8")
    } else {
        return None;
    })
}
