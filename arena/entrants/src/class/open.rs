//! Opens one hand-in, in whatever form it came, down to its bot.

use std::io::Write;
use std::path::{Path, PathBuf};

use arena_os::RealPath;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::entry::{NoEntry, search};
use super::notebook::python_of;
use super::scratch::Scratch;
use crate::archive::UnpackError;
use crate::file_set::files_in;
use crate::files::{is_archive, name_of};
use crate::python_file::PythonFile;
use crate::unplayable::is_notebook;

/// A student's archive may hold an archive, but that one may not.
const MAX_NESTED_ARCHIVES: usize = 2;

/// A submission that holds exactly one bot.
#[derive(Debug)]
pub struct SubmissionFiles {
    /// The folder with all of the student's files, and nobody else's.
    pub root: PathBuf,
    /// At or under `root`: a Python file, a library, or a folder to build.
    pub entry: PathBuf,
}

/// The bot in one student's folder, archive or file. With no bot among the files, it is in a
/// notebook or in the one archive that is there.
pub fn open(path: &Path, scratch: Scratch) -> Result<SubmissionFiles, String> {
    let (mut root, mut archives_opened) = (path.to_owned(), 0);
    loop {
        archives_opened += usize::from(is_archive(&root));
        root = as_folder(&root, scratch).map_err(|error| error.to_string())?;
        let no_entry = match search(&root) {
            Ok(entry) if !is_beside_the_point(&entry, &root) => {
                return Ok(SubmissionFiles { root, entry });
            }
            Ok(_) => NoEntry::Nothing(files_in(&root).unwrap_or_default()),
            Err(no_entry) => no_entry,
        };
        let NoEntry::Nothing(files) = &no_entry else {
            return Err(no_entry.describe(&root));
        };
        let notebooks: Vec<_> = files.iter().filter_map(|file| notebook_bot(file)).collect();
        let archives: Vec<PathBuf> = files.iter().filter(|it| is_archive(it)).cloned().collect();
        match (&notebooks[..], &archives[..]) {
            ([(notebook, code)], _) => {
                let opened = with_notebook_opened(&root, notebook, code, scratch);
                return opened.map_err(|error| error.to_string());
            }
            ([_, _, ..], _) => {
                let notebooks = notebooks.into_iter().map(|(path, _)| path).collect();
                return Err(NoEntry::Several(notebooks).describe(&root));
            }
            ([], [only]) if archives_opened < MAX_NESTED_ARCHIVES => root.clone_from(only),
            ([], [_, _, ..]) => return Err(NoEntry::Several(archives).describe(&root)),
            _ => return Err(no_entry.describe(&root)),
        }
    }
}

/// Whether the only script was taken for want of a bot, though a notebook has one.
fn is_beside_the_point(entry: &Path, root: &Path) -> bool {
    let has_bot = |files: Vec<PathBuf>| {
        let scripts = files.iter().filter(|it| crate::files::is_python_file(it));
        !scripts
            .map(|it| PythonFile::read(it))
            .any(|it| it.defines_bot)
            && files.iter().any(|file| notebook_bot(file).is_some())
    };
    crate::files::is_python_file(entry)
        && !PythonFile::read(entry).defines_bot
        && files_in(root).is_ok_and(has_bot)
}

/// A notebook that defines a bot, with its code.
fn notebook_bot(file: &Path) -> Option<(PathBuf, String)> {
    let code = is_notebook(file).then(|| python_of(file))??;
    (PythonFile::parse(file, &code).defines_bot).then(|| (file.to_owned(), code))
}

/// Each file of a folder, with its path within that. A Mac stores `è` as `e` and an accent, where
/// code has one character, so the path is given in that form.
fn named_files(folder: &Path) -> Result<Vec<(PathBuf, PathBuf)>, UnpackError> {
    let folder = folder.real_path()?;
    let named = |file: PathBuf| {
        let name = file.strip_prefix(&folder).unwrap_or(&file);
        let name: String = name.to_string_lossy().nfc().collect();
        (file, name.into())
    };
    Ok(files_in(&folder)?.into_iter().map(named).collect())
}

/// A folder with all that was handed in, which is the given one where that will do.
fn as_folder(path: &Path, scratch: Scratch) -> Result<PathBuf, UnpackError> {
    if is_archive(path) {
        return scratch.unpack(path, scratch.limits);
    }
    if path.is_file() {
        return scratch.collect(&[(path.into(), name_of(path).into())]);
    }
    let files = named_files(path).unwrap_or_default();
    let is_renamed = |(file, name): &(PathBuf, PathBuf)| {
        !is_nfc(&file.to_string_lossy()) && !file.ends_with(name)
    };
    if files.iter().any(is_renamed) {
        return scratch.collect(&files);
    }
    Ok(path.into())
}

/// A copy of the folder, with the notebook's code as a Python file in its place.
fn with_notebook_opened(
    folder: &Path,
    notebook: &Path,
    code: &str,
    scratch: Scratch,
) -> Result<SubmissionFiles, UnpackError> {
    let mut script = tempfile::NamedTempFile::new()?;
    script.write_all(code.as_bytes())?;
    let (mut files, notebook) = (named_files(folder)?, notebook.real_path()?);
    let place = files.iter().find(|(file, _)| *file == notebook);
    let place = place.map(|(_, name)| name.with_extension("py"));
    let is_free = |name: &PathBuf| files.iter().all(|(_, other)| other != name);
    let name = place.filter(is_free).unwrap_or("notebook_bot.py".into());
    // Running a notebook again changes its file, though not its code.
    files.retain(|(file, _)| !is_notebook(file));
    files.push((script.path().into(), name.clone()));
    let root = scratch.collect(&files)?;
    let entry = root.join(name);
    Ok(SubmissionFiles { root, entry })
}
