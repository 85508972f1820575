//! Paths and files, in the ways that work on every system.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::OnceLock;

use same_file::Handle;
use tempfile::NamedTempFile;

/// How the file begins that stands for a link on Windows. The rest is the target.
pub(crate) const LINK_NOTE: &str = "arena link 1: ";
const MAX_LINK_BYTES: u64 = 4096;

/// Stands in for `canonicalize`, whose result on Windows few programs can use.
pub trait RealPath {
    /// The absolute path with no link in it.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl<T: AsRef<Path> + ?Sized> RealPath for T {
    fn real_path(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}

/// A relative path with `/` between its names, as archives and hashes have it on every system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Whether Windows would take this for the name of a file, and keep it as it is.
pub fn is_windows_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end();
    let is_device = match stem.to_ascii_lowercase().as_bytes() {
        [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit] => digit.is_ascii_digit(),
        stem => matches!(
            stem,
            b"aux" | b"con" | b"conin$" | b"conout$" | b"nul" | b"prn"
        ),
    };
    let is_forbidden = |c: char| c < ' ' || r#"<>:"/\|?*"#.contains(c);
    !is_device && !name.contains(is_forbidden) && !name.ends_with([' ', '.'])
}

/// The path, with each file that [`link`](crate::link) made on Windows replaced by its target.
pub fn follow_links(path: &Path) -> PathBuf {
    let mut followed = PathBuf::new();
    if !path.ancestors().any(|above| noted_target(above).is_some()) {
        return path.into();
    }
    for part in path.components() {
        followed.push(part);
        if let Some(target) = noted_target(&followed) {
            followed.set_file_name(target);
        }
    }
    followed
}

/// Whether this is what [`link`](crate::link) makes, on any system.
pub fn is_link(path: &Path) -> bool {
    path.is_symlink() || noted_target(path).is_some()
}

fn noted_target(path: &Path) -> Option<String> {
    fs::metadata(path)
        .ok()
        .filter(|file| file.is_file() && file.len() < MAX_LINK_BYTES)?;
    let mut text = String::new();
    File::open(path).ok()?.read_to_string(&mut text).ok()?;
    Some(text.strip_prefix(LINK_NOTE)?.trim_end().to_owned())
}

/// A new hidden file in a folder, with this [`mode`](crate::mode), less the umask. It is removed
/// unless it is given to [`put_in_place`].
pub fn draft_in(folder: &Path, mode: u32) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(folder, |path| crate::create_with_mode(path, mode))
}

/// Makes a finished draft the file at `path`, in one step.
pub fn put_in_place(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    let mut draft = draft.into_temp_path();
    crate::rename_over(&draft, path)?;
    draft.disable_cleanup(true);
    Ok(())
}

/// Opens a file that is there to be locked, and makes it if need be. NFS makes a lock known to
/// other machines only on a file that is open for writing, and Windows locks none that is open only
/// for appending.
pub fn open_lock(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    options.open(path)
}

/// Whether this process's standard output or error goes to the file.
pub fn is_printed_to(file: &Path) -> bool {
    static OUTPUTS: OnceLock<Vec<Handle>> = OnceLock::new();
    let outputs = OUTPUTS.get_or_init(|| {
        let is_file = |stream: &Handle| stream.as_file().metadata().is_ok_and(|it| it.is_file());
        let streams = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
        streams.filter(is_file).collect()
    });
    !outputs.is_empty() && Handle::from_path(file).is_ok_and(|file| outputs.contains(&file))
}
