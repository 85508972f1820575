//! Which bots a folder or a zip holds: one team's, a few files side by side, or a whole class as a
//! course system exports it.

mod entry;
mod notebook;
mod open;
mod scratch;
mod submission;

use std::fs;
use std::path::{self, Path, PathBuf};

pub use entry::find_entry;
pub use open::SubmissionFiles;
pub(crate) use scratch::Scratch;
pub use submission::{Attempt, Submission};

use crate::Source;
use crate::archive::ZipLimits;
use crate::build::{is_buildable, library_of};
use crate::file_set::FileSet;
use crate::files::{
    entries, has_extension, is_archive, is_built, is_learned, is_python_file, name_of, stem_of,
};
use crate::owner::Tag;
use crate::python_file::{PythonFile, has_entry_name, has_helper_name, has_test_name};
use crate::unplayable::{is_closed_archive, is_misnamed_python, is_notebook};
use arena_os::RealPath;

/// How many folders may lie between an export and its students, such as one for each section.
const MAX_GROUP_DEPTH: usize = 4;
/// A folder with such a name is part of a bot, and not a student's.
const CODE_FOLDERS: [&str; 7] = [
    "src",
    "source",
    "code",
    "submission",
    "bot",
    "agent",
    "python",
];

/// Among students, such a file is someone's hand-in, whether or not it holds a bot.
const OTHER_HAND_INS: &[&str] = &[
    "c", "cc", "cpp", "dll", "doc", "docx", "exe", "jar", "java", "js", "odt", "pdf", "rs",
];

/// The bots of a folder or a zip.
#[derive(Default)]
pub(crate) struct Contents {
    /// Libraries and Python files that lie side by side. Each is a bot, named for its file.
    pub files: Vec<PathBuf>,
    pub submissions: Vec<Submission>,
    /// Whether the one submission is the whole folder or zip.
    pub is_one_bot: bool,
}

/// Each student's submission in a course system's export, in the order of their names. Nothing is
/// built or run.
///
/// `export` is a folder or a zip. What is zipped, or lies loose among other students' files, gets a
/// folder of its own under `scratch`. `limits` are for one student's zip, and a zip of the whole
/// class may be 16 times as large. An error gives the cause and the remedy.
pub fn list_export(
    export: &Path,
    scratch: &Path,
    limits: ZipLimits,
) -> Result<Vec<Submission>, String> {
    let scratch = Scratch {
        folder: scratch,
        limits,
    };
    let mut contents = read(export, scratch)?;
    for file in &contents.files {
        contents.submissions.push(Submission {
            owner: stem_of(file),
            files: copy_alone(file, &contents.files, scratch),
            path: file.clone(),
            earlier: Vec::new(),
        });
    }
    let mut submissions = contents.submissions;
    submissions.sort_by(|one, other| one.owner.cmp(&other.owner));
    for next in 1..submissions.len() {
        if submissions[next].owner == submissions[next - 1].owner {
            let cause = "its entry file is ambiguous: there are two of this name; keep one";
            submissions[next - 1].files = Err(cause.to_owned());
        }
    }
    submissions.dedup_by(|next, first| next.owner == first.owner);
    Ok(submissions)
}

/// Copies a bot that shares its folder, with the files that it uses.
fn copy_alone(file: &Path, all: &[PathBuf], scratch: Scratch) -> Result<SubmissionFiles, String> {
    let found = FileSet::of(&Source::of_file(file.into()), &[]);
    let found = found.map_err(|error| format!("cannot read it: {error}"))?;
    let folder = crate::files::resolved(file).with_file_name("");
    // A classmate's bot is no module, and nothing from outside the export comes along.
    let own = found.paths().filter_map(|path| {
        let name = path.strip_prefix(&folder).ok()?;
        let is_rival =
            name != file.file_name()? && all.iter().any(|it| it.file_name() == Some(name.as_ref()));
        (!is_rival).then(|| (path.to_owned(), name.to_owned()))
    });
    let files: Vec<_> = own.collect();
    let root = scratch.collect(&files).map_err(|error| error.to_string())?;
    let entry = root.join(name_of(file));
    Ok(SubmissionFiles { root, entry })
}

pub(crate) fn read(path: &Path, scratch: Scratch) -> Result<Contents, String> {
    let folder = if is_archive(path) {
        let unpacked = scratch.unpack(path, scratch.limits.for_class());
        unpacked.map_err(|error| error.to_string())?
    } else {
        fs::read_dir(path).map_err(|error| format!("cannot list it: {error}"))?;
        path.to_owned()
    };
    let contents = read_folder(&folder, scratch, MAX_GROUP_DEPTH);
    // As when a shell expands `export/*`.
    let tag = Tag::parse(&name_of(path)).filter(|tag| tag.is_certain);
    if tag.is_none() && !is_one_bot(&folder, &contents, is_archive(path)) {
        return Ok(contents);
    }
    let whole = path.real_path().or_else(|_| path::absolute(path));
    let owner = match path.file_name() {
        Some(_) if is_archive(path) => stem_of(path),
        Some(_) => name_of(path),
        None => name_of(&whole.unwrap_or_default()),
    };
    let submission = Submission {
        owner: tag.map_or(owner, |tag| tag.owner),
        path: path.into(),
        files: open::open(&folder, scratch),
        earlier: Vec::new(),
    };
    Ok(Contents {
        files: Vec::new(),
        submissions: vec![submission],
        is_one_bot: true,
    })
}

fn is_one_bot(folder: &Path, contents: &Contents, is_zipped: bool) -> bool {
    let bots = contents.submissions.iter().filter(|s| s.files.is_ok());
    let bots: Vec<&Submission> = bots.collect();
    if is_zipped {
        let has_tags = !submission::tags(&entries(folder)).is_empty();
        return is_buildable(folder) || !has_tags && bots.len() < 2;
    }
    match (&contents.files[..], &bots[..]) {
        ([entry], []) if is_learned(entry) => true,
        ([entry], [] | [_]) => has_entry_name(entry),
        ([], [only]) if is_notebook(&only.path) => true,
        ([], [only]) => {
            CODE_FOLDERS.contains(&&*only.owner)
                && only.path.is_dir()
                && !is_buildable(&only.path)
                && contents
                    .submissions
                    .iter()
                    .filter(|it| it.path.is_dir())
                    .count()
                    <= 4
        }
        _ => false,
    }
}

fn read_folder(folder: &Path, scratch: Scratch, group_depth: usize) -> Contents {
    let all = entries(folder);
    let tags = submission::tags(&all);
    let untagged = all.iter().filter(|path| !tags.contains_key(path.as_path()));
    let mut files = bot_files(untagged.filter(|path| !path.is_dir()).collect());
    let is_part =
        |path: &&PathBuf| tags.contains_key(path.as_path()) || path.is_dir() || is_archive(path);
    let mut parts: Vec<PathBuf> = all.iter().filter(is_part).cloned().collect();

    // A folder of source stands for the library beside it.
    let sources: Vec<PathBuf> = parts.iter().filter(|p| is_buildable(p)).cloned().collect();
    let libraries: Vec<PathBuf> = sources.iter().map(|source| library_of(source)).collect();
    files.retain(|file| !libraries.contains(file));
    parts.retain(|part| !libraries.contains(part));

    let has_own_bots = !files.is_empty() || !sources.is_empty();
    if has_own_bots {
        let scripts = files.iter().filter(|file| is_python_file(file));
        let scripts: Vec<PythonFile> = scripts.map(|file| PythonFile::read(file)).collect();
        let is_bots_data = |part: &Path| {
            let is_named_for = |file: &PathBuf| stem_of(file) == stem_of(part);
            (scripts.iter().any(|script| script.uses(part)) || files.iter().any(is_named_for))
                && !has_entry_file(part)
        };
        let is_students = |part: &PathBuf| {
            let is_other_source = || !sources.contains(part) && find_entry(part).is_ok();
            is_archive(part) || has_entry_file(part) || files.is_empty() && is_other_source()
        };
        let is_class = !tags.is_empty() || parts.iter().any(is_students);
        parts.retain(|part| sources.contains(part) || is_class && !is_bots_data(part));
    }
    let others = other_hand_ins(&all, &files, &parts);
    if !has_own_bots
        && tags.is_empty()
        && group_depth > 0
        && let Some(mut contents) = read_groups(&parts, scratch, group_depth)
        && !contents.submissions.is_empty()
    {
        (contents.submissions).extend(submission::by_owner(&others, scratch));
        return contents;
    }
    parts.extend(others);
    Contents {
        files,
        submissions: submission::by_owner(&parts, scratch),
        is_one_bot: false,
    }
}

/// The files that are someone's hand-in without being a bot or an archive to open, so that no
/// student vanishes. Beside a single bot, they are that bot's own.
fn other_hand_ins(all: &[PathBuf], bots: &[PathBuf], parts: &[PathBuf]) -> Vec<PathBuf> {
    if bots.len() == 1 && (parts.is_empty() || has_entry_name(&bots[0])) {
        return Vec::new();
    }
    let first_name = |path: &Path| name_of(path).split('.').next().map(String::from);
    let is_hand_in = |path: &&PathBuf| {
        let is_of_kind = has_extension(path, OTHER_HAND_INS)
            || is_notebook(path)
            || is_closed_archive(path)
            || is_misnamed_python(path);
        let is_taken = || bots.iter().any(|bot| first_name(bot) == first_name(path));
        is_of_kind && path.is_file() && !parts.contains(path) && !is_taken()
    };
    all.iter().filter(is_hand_in).cloned().collect()
}

fn has_entry_file(folder: &Path) -> bool {
    folder.is_dir()
        && find_entry(folder).is_ok_and(|entry| has_entry_name(&entry) || is_learned(&entry))
}

/// The students of all these folders, if each is a group of students rather than one student.
fn read_groups(parts: &[PathBuf], scratch: Scratch, group_depth: usize) -> Option<Contents> {
    let mut all = Contents::default();
    for part in parts {
        let is_only = parts.len() == 1;
        let folder = match part {
            zip if is_archive(zip) && is_only => {
                scratch.unpack(zip, scratch.limits.for_class()).ok()?
            }
            folder if folder.is_dir() => folder.clone(),
            _ => return None,
        };
        let group = read_folder(&folder, scratch, group_depth - 1);
        let bots = group.submissions.iter().filter(|s| s.files.is_ok());
        if bots.count() < 2 || group.files.iter().any(|file| has_entry_name(file)) {
            return None;
        }
        all.files.extend(group.files);
        all.submissions.extend(group.submissions);
    }
    Some(all)
}

/// The libraries and Python files among a folder's files, less the helpers. A file that might be a
/// broken bot stays, so that it is reported.
fn bot_files(files: Vec<&PathBuf>) -> Vec<PathBuf> {
    let scripts = files.iter().filter(|file| is_python_file(file));
    let scripts: Vec<PythonFile> = scripts.map(|file| PythonFile::read(file)).collect();
    // Of a `bot.py` and an `agent.py`, one may be the other's module.
    let named = scripts.iter().filter(|script| has_entry_name(&script.path));
    let is_module = |script| named.clone().any(|user| user.imports(script));
    let entry = (named.clone()).min_by_key(|script| (is_module(script), !script.is_bot(&scripts)));
    let is_used = |path: &Path| entry.is_some_and(|entry| entry.uses(path));
    let is_helper = |script: &PythonFile| {
        let is_imported = scripts.iter().any(|user| user.imports(script));
        let is_bot = script.is_bot(&scripts);
        match entry {
            _ if has_helper_name(&script.path) => true,
            Some(entry) if entry.path == script.path => false,
            Some(_) => !is_bot || has_test_name(&script.path) || is_used(&script.path),
            None => !is_bot && (is_imported || has_test_name(&script.path)),
        }
    };
    let bots = scripts.iter().filter(|script| !is_helper(script));
    let libraries = files
        .iter()
        .filter(|f| (is_built(f) || is_learned(f)) && !is_used(f));
    let bots = bots.map(|script| &script.path).chain(libraries.copied());
    let mut bots: Vec<PathBuf> = bots.cloned().collect();
    bots.sort();
    bots
}
