//! Finds the bot among one student's files.

use std::fs;
use std::path::{Path, PathBuf};

use arena_core::text::printable;

use crate::build::is_buildable;
use crate::files::{
    entries, is_built, is_learned, is_python_file, is_real_folder, name_of, stem_of,
};
use crate::python_file::{PythonFile, has_entry_name, has_helper_name, has_test_name};
use crate::unplayable::{is_notebook, why_unplayable};

const MAX_DEPTH: usize = 16;
const MAX_FILES: usize = 100_000;
const MAX_NAMED_IN_MESSAGE: usize = 5;

/// Why a folder gives no bot.
#[derive(Debug)]
pub(super) enum NoEntry {
    /// With all the files that it does hold.
    Nothing(Vec<PathBuf>),
    Several(Vec<PathBuf>),
    TooManyFiles,
}

impl NoEntry {
    /// The cause and the remedy, with paths as they are within `folder`.
    pub(super) fn describe(&self, folder: &Path) -> String {
        let list = |paths: &[PathBuf]| {
            let within = |path: &PathBuf| {
                let path = path.strip_prefix(folder).unwrap_or(path);
                format!("{:.100}", path.to_string_lossy())
            };
            let named = paths.iter().take(MAX_NAMED_IN_MESSAGE).map(within);
            let more = (paths.len() > MAX_NAMED_IN_MESSAGE).then(|| "...".to_owned());
            named.chain(more).collect::<Vec<_>>().join(", ")
        };
        if let Self::Nothing(files) = self
            && let Some(cause) = files.iter().find_map(|file| why_unplayable(file))
        {
            return printable(&cause);
        }
        printable(&match self {
            Self::Nothing(files) if files.is_empty() => "it is empty, so it holds no bot".into(),
            Self::Nothing(files) if files.iter().any(|file| is_notebook(file)) => format!(
                "it holds no bot, only {}; a notebook must define a class with a `choose` method",
                list(files)
            ),
            Self::Nothing(files) => format!(
                "it holds no bot, only {}; a bot is a bot.py, an agent.py, a library, a jar, or source in Rust, C or Java",
                list(files)
            ),
            Self::Several(bots) => format!(
                "its entry file is ambiguous: {} could each be the bot; keep one of them, named bot.py if it is in Python",
                list(bots)
            ),
            Self::TooManyFiles => format!("it has more than {MAX_FILES} files"),
        })
    }
}

/// The bot in one student's folder, at any depth: a Python file, a library, or a folder to build.
///
/// `bot.py`, `agent.py` and source in Rust or C win over other files that are no nearer the top.
/// Tests, and modules that the bot imports, are passed over. An error gives the cause and the
/// remedy, and no local path.
pub fn find_entry(folder: &Path) -> Result<PathBuf, String> {
    search(folder).map_err(|no_entry| no_entry.describe(folder))
}

pub(super) fn search(folder: &Path) -> Result<PathBuf, NoEntry> {
    let (files, sources) = walk(folder)?;
    let is_in_test = |path: &Path| {
        let within = path.strip_prefix(folder).unwrap_or(path);
        within.iter().any(|part| has_test_name(Path::new(part)))
    };
    let scripts = files.iter().filter(|path| is_python_file(path));
    let scripts = scripts.filter(|path| !has_helper_name(path) && !is_in_test(path));
    let scripts: Vec<PythonFile> = scripts.map(|path| PythonFile::read(path)).collect();

    let mut candidates = python_entries(&scripts);
    candidates.extend(sources);
    if candidates.is_empty() {
        let built = files
            .iter()
            .filter(|path| is_built(path) || is_learned(path));
        candidates.extend(built.cloned());
    }
    if let ([], [only]) = (&candidates[..], &scripts[..]) {
        // Loading it will say what it lacks.
        return Ok(only.path.clone());
    }
    choose(candidates).unwrap_or(Err(NoEntry::Nothing(files)))
}

/// The files under a folder, and the folders of source in Rust or C, which are not searched.
fn walk(folder: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>), NoEntry> {
    let (mut files, mut sources) = (Vec::new(), Vec::new());
    let (mut level, mut seen) = (vec![folder.to_owned()], 0);
    for _ in 0..MAX_DEPTH {
        for folder in std::mem::take(&mut level) {
            let inside = entries(&folder);
            seen += inside.len();
            if seen > MAX_FILES {
                return Err(NoEntry::TooManyFiles);
            }
            if is_buildable(&folder) && !inside.iter().any(|path| has_entry_name(path)) {
                sources.push(folder);
                continue;
            }
            for path in inside {
                if is_real_folder(&path) {
                    level.push(path);
                } else if path.is_file() {
                    files.push(path);
                }
            }
        }
    }
    Ok((files, sources))
}

/// The scripts that are bots, or are named as one, and that no other such script imports.
fn python_entries(scripts: &[PythonFile]) -> Vec<PathBuf> {
    let is_candidate =
        |script: &&PythonFile| has_entry_name(&script.path) || script.is_bot(scripts);
    let candidates: Vec<&PythonFile> = scripts.iter().filter(is_candidate).collect();
    let is_module = |script: &PythonFile| {
        // A script that trains `bot.py` imports it, and may define an opponent.
        let is_sure = has_entry_name(&script.path) && script.is_bot(scripts);
        let may_use = |user: &PythonFile| !is_sure || has_entry_name(&user.path);
        (candidates.iter()).any(|user| user.imports(script) && may_use(user))
    };
    let tops = candidates.iter().filter(|script| !is_module(script));
    let mut tops: Vec<&PythonFile> = tops.copied().collect();
    if tops.is_empty() {
        // They import each other.
        tops.clone_from(&candidates);
    }
    tops.iter().map(|script| script.path.clone()).collect()
}

/// `None` if there is no candidate.
fn choose(mut candidates: Vec<PathBuf>) -> Option<Result<PathBuf, NoEntry>> {
    let depth = |path: &PathBuf| path.components().count() + usize::from(path.is_dir());
    let is_marked = |path: &PathBuf| path.is_dir() || has_entry_name(path);
    let top = candidates.iter().map(depth).min()?;
    let marked_depth = candidates.iter().filter(|path| is_marked(path)).map(depth);
    let marked_depth = marked_depth.min();
    candidates
        .retain(|path| depth(path) == top || is_marked(path) && Some(depth(path)) == marked_depth);
    if marked_depth == Some(top) {
        let marked: Vec<_> = candidates
            .iter()
            .filter(|p| is_marked(p))
            .cloned()
            .collect();
        let is_rival = |path: &PathBuf| marked.iter().any(|entry| is_other_version(path, entry));
        candidates.retain(|path| is_marked(path) || is_rival(path));
    }
    candidates.sort();
    Some(match &candidates[..] {
        [only] => Ok(only.clone()),
        _ => Err(NoEntry::Several(candidates)),
    })
}

/// Whether `path` is named as a second download or upload of `entry`, such as `bot (1).py` or
/// `bot-1.py`, and differs from it. Either may then be the newer.
fn is_other_version(path: &Path, entry: &Path) -> bool {
    let stem = stem_of(path);
    let Some(suffix) = stem.strip_prefix(&stem_of(entry)) else {
        return false;
    };
    let is_count = suffix.starts_with([' ', '-', '('])
        && (suffix.trim_matches([' ', '-', '(', ')']).parse::<u32>()).is_ok();
    is_count && name_of(path) != name_of(entry) && fs::read(path).ok() != fs::read(entry).ok()
}
