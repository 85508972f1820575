//! What is a bot's when a whole folder is.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use arena_core::files::{
    ENTRANTS, FAULTS, GAMES, JOB_SCRIPT, MANIFEST, PAIRINGS, RECORD, RESULTS, ROUNDS, SHOWN,
    STANDINGS, SUBMISSION, THINKING, TUNING,
};
use arena_os::{self as os, RealPath};

use super::rivals::Rivals;
use crate::files::{TOOL_FOLDER_MARKS, is_clutter, is_library, is_python_file, name_of};
use crate::owner::is_named_by_course_system;
use crate::python_file::{PythonFile, has_entry_name, has_helper_name, has_test_name};

/// Of one bot, and of the folders that are searched for them.
pub const MAX_FILES: usize = 100_000;
const MAX_SCRIPT_BYTES: u64 = 1 << 20;

const LEAGUE_DATABASE: &str = "league.db";
/// How the names of a league's secrets begin. They are a bot's only if `with=` names them.
const LEAGUE_FILES: [&str; 3] = [LEAGUE_DATABASE, "league.toml", "tokens.csv"];
/// A folder with one of these is a run, or is about to be one.
const RUN_MARKS: [&str; 2] = [MANIFEST, SUBMISSION];
/// What a run leaves in a bot's very folder, if that is its `--out`.
const RUN_FILES: [&str; 17] = [
    ENTRANTS,
    FAULTS,
    GAMES,
    JOB_SCRIPT,
    MANIFEST,
    PAIRINGS,
    RECORD,
    ROUNDS,
    SHOWN,
    STANDINGS,
    SUBMISSION,
    THINKING,
    TUNING,
    "backup",
    "logs",
    "report.html",
    "shards",
];

/// What is directly in a folder and could be a bot's. No link is followed.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    pub links: Vec<PathBuf>,
}

impl Listing {
    pub fn of(folder: &Path) -> Self {
        let is_run = RUN_MARKS.iter().any(|mark| folder.join(mark).exists());
        let mut listing = Self::default();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            // A path travels to a seat as text.
            let Ok(name) = entry.file_name().into_string() else {
                continue;
            };
            let is_leagues = LEAGUE_FILES.iter().any(|start| name.starts_with(start));
            if is_clutter(&name) || is_leagues || is_run && RUN_FILES.contains(&&*name) {
                continue;
            }
            match entry.file_type() {
                Ok(kind) if kind.is_file() => listing.files.push(entry.path()),
                Ok(kind) if kind.is_dir() => listing.folders.push(entry.path()),
                Ok(kind) if kind.is_symlink() => listing.links.push(entry.path()),
                _ => {}
            }
        }
        listing
    }
}

fn is_league(folder: &Path) -> bool {
    folder.join(LEAGUE_DATABASE).exists()
}

/// Whether the arena or a tool made this folder.
pub fn is_generated(folder: &Path) -> bool {
    let mut marks = RUN_MARKS.iter().chain(&TOOL_FOLDER_MARKS);
    folder.ends_with(RESULTS) || is_league(folder) || marks.any(|mark| folder.join(mark).exists())
}

/// Whether a file is saved output, or a job or script that gives the arena a seed.
pub fn is_output_or_job(file: &Path) -> bool {
    let gives_seed = || {
        fs::metadata(file).is_ok_and(|file| file.len() <= MAX_SCRIPT_BYTES)
            && fs::read_to_string(file)
                .is_ok_and(|script| script.contains("arena") && script.contains("--seed"))
    };
    match name_of(file).rsplit_once('.') {
        Some((_, "log" | "sbatch" | "slurm")) => true,
        Some((stem, "out")) if stem == "nohup" || stem.starts_with("slurm-") => true,
        Some((_, "sh")) if gives_seed() => true,
        _ => os::is_printed_to(file),
    }
}

/// All the files in a folder at any depth, less hidden files, caches, virtual environments, runs,
/// leagues and logs. A link counts only if it leads to another of them.
pub fn files_in(root: &Path) -> io::Result<Vec<PathBuf>> {
    let root = root.real_path()?;
    let (mut files, mut links, mut count) = (Vec::new(), Vec::new(), 0);
    let mut waiting = Vec::from_iter((!is_league(&root)).then_some(root));
    while let Some(folder) = waiting.pop() {
        let listing = Listing::of(&folder);
        count += listing.files.len() + listing.folders.len() + listing.links.len();
        if count > MAX_FILES {
            return Err(too_many_files());
        }
        files.extend(listing.files.into_iter().filter(|it| !is_output_or_job(it)));
        waiting.extend(listing.folders.into_iter().filter(|it| !is_generated(it)));
        links.extend(listing.links);
    }
    files.sort();
    links.retain(|link| (link.real_path()).is_ok_and(|end| files.binary_search(&end).is_ok()));
    files.extend(links);
    Ok(files)
}

pub fn too_many_files() -> io::Error {
    io::Error::other(format!(
        "it has more than {MAX_FILES} files; give the bot a folder with only what it needs"
    ))
}

/// Whether a bot or someone's hand-in lies anywhere in the folder.
pub fn holds_bots(folder: &Path) -> bool {
    let is_bot = |file: &PathBuf| {
        let mut names = file.iter().rev().take(2);
        names.any(|name| is_named_by_course_system(&name.to_string_lossy()))
            || is_library(file)
            || is_python_file(file) && PythonFile::read(file).defines_bot
    };
    files_in(folder).is_ok_and(|files| files.iter().any(is_bot))
}

/// Whether a file is a `bot.py` or `agent.py` that has its folder to itself. It has not in a home
/// folder, beside another bot or a league, or above another entrant or someone's hand-in.
pub fn stands_for_folder(file: &Path, rivals: &Rivals) -> bool {
    let folder = file.parent().filter(|_| has_entry_name(file));
    let Some(folder) = folder.and_then(|folder| folder.real_path().ok()) else {
        return false;
    };
    let (file, beside) = (folder.join(name_of(file)), Listing::of(&folder));
    let home = env::home_dir().and_then(|home| home.real_path().ok());
    let is_anothers = |path: &Path| {
        let within = path.strip_prefix(&folder).unwrap_or(path);
        let is_entry_below = has_entry_name(path) && path.parent() != Some(&folder);
        // A package may well have a module called `agent`.
        is_entry_below && !path.with_file_name("__init__.py").exists()
            || (within.iter()).any(|name| is_named_by_course_system(&name.to_string_lossy()))
    };
    let own = PythonFile::read(&file);
    let is_another_bot = |path: &PathBuf| {
        if !is_python_file(path) || has_test_name(path) || has_helper_name(path) {
            return is_library(path) && !own.uses(path);
        }
        let script = PythonFile::read(path);
        *path != file && script.defines_bot && !own.imports(&script)
    };
    home.is_none_or(|home| !home.starts_with(&folder))
        && !is_league(&folder)
        && !beside.folders.iter().any(|inner| is_league(inner))
        && !rivals.has_any_under(&folder, &file)
        && !beside.files.iter().any(is_another_bot)
        && files_in(&folder).is_ok_and(|files| !files.iter().any(|path| is_anothers(path)))
}
