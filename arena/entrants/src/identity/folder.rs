//! Which of the files beside a bot are part of it.
//!
//! To count too few lets a changed bot inherit the old one's games. To count too many makes a new
//! bot whenever a neighbour, a note or a log changes. docs/class.md states the rule for users.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use super::mentions::Mentions;
use crate::build::is_buildable;
use crate::files::{
    entries, has_extension, is_library, is_python_file, is_real_folder, is_run_folder, name_of,
};
use crate::python_file::{PythonFile, has_entry_name, has_test_name};

const MAX_FILES: usize = 100_000;
/// Code and settings, which may name further files.
const SEARCHED: &[&str] = &[
    "py", "sh", "js", "mjs", "lua", "rb", "pl", "toml", "yaml", "yml", "cfg", "ini", "json",
];
/// Weights, tables and compiled classes, which lie beside a bot only to be loaded.
pub const DATA: &[&str] = &[
    "bin",
    "ckpt",
    "class",
    "dat",
    "h5",
    "jar",
    "joblib",
    "keras",
    "npy",
    "npz",
    "onnx",
    "pickle",
    "pkl",
    "pt",
    "pth",
    "safetensors",
    "weights",
];
/// What people write about a bot, and what a command's output is saved as.
pub const NOTES: &[&str] = &[
    "doc", "docx", "err", "gif", "htm", "html", "ipynb", "jpeg", "jpg", "log", "md", "odt", "out",
    "pdf", "png", "rst", "sbatch", "sh", "slurm", "svg", "zip",
];
/// Either data or saved output.
pub const TEXTS: &[&str] = &["csv", "json", "jsonl", "ndjson", "tsv", "txt"];
/// What a run leaves in the bot's very folder, if that is its `--out`.
const RUN_FILES: &[&str] = &[
    "backup",
    "entrants.csv",
    "faults.csv",
    "games.csv",
    "logs",
    "moves.bin",
    "pairings.csv",
    "report.html",
    "run.json",
    "shards",
    "standings.csv",
    "submission.json",
    "thinking.json",
];

/// Whose the files of a folder are, unless the bot's code names them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sharing {
    /// Anyone's.
    Unrelated,
    /// Other bots may be here. Data that none of them names is this bot's too.
    Shared,
    /// The bot's, but not those in subfolders: this may be someone's working folder.
    OwnFiles,
    /// The bot's, at any depth.
    Own,
    /// The bot's, whatever their kind: its code names the folder.
    Named,
}

struct Candidate {
    path: PathBuf,
    sharing: Sharing,
}

/// The files under `folder` that are part of the bot whose `main` files and words gave `mentions`.
pub fn files_of_bot(
    folder: &Path,
    sharing: Sharing,
    main: &[&Path],
    mentions: &mut Mentions,
) -> io::Result<Vec<PathBuf>> {
    let (mut waiting, mut found) = (candidates(folder, sharing), Vec::new());
    waiting.retain(|candidate| !main.contains(&&*candidate.path));
    let mut neighbours = None;
    // Each file that is found may name more, so go round until none is.
    loop {
        let (mut has_grown, lists_folders) = (false, mentions.lists_folders());
        for candidate in std::mem::take(&mut waiting) {
            let Candidate { path, sharing } = &candidate;
            if is_real_folder(path) {
                match subfolder_sharing(&candidate, mentions) {
                    Some(sharing) => {
                        waiting.extend(candidates(path, sharing));
                        has_grown = true;
                    }
                    None => waiting.push(candidate),
                }
                continue;
            }
            let mut is_neighbours = || {
                let neighbours = neighbours.get_or_insert_with(|| other_bots(folder, main));
                neighbours.has(path)
            };
            let is_part = mentions.has(path)
                || match sharing {
                    Sharing::Unrelated => false,
                    Sharing::Shared => has_extension(path, DATA) && !is_neighbours(),
                    Sharing::Named => !has_extension(path, &["log", "out", "err"]),
                    _ if has_extension(path, TEXTS) || path.extension().is_none() => lists_folders,
                    _ => !has_extension(path, NOTES) && !is_test_or_bot(path, *sharing),
                };
            if !is_part {
                waiting.push(candidate);
            } else if path.is_file() {
                if has_extension(path, SEARCHED) {
                    mentions.add_file(path);
                    has_grown = true;
                }
                found.push(candidate.path);
            }
        }
        if found.len() + waiting.len() > MAX_FILES {
            return Err(io::Error::other(format!(
                "its folder has more than {MAX_FILES} files; give the bot a folder of its own"
            )));
        }
        if !has_grown {
            return Ok(found);
        }
    }
}

fn candidates(folder: &Path, sharing: Sharing) -> Vec<Candidate> {
    let mut paths = entries(folder);
    if is_run_folder(folder) {
        paths.retain(|path| !RUN_FILES.contains(&&*name_of(path)));
    }
    paths.retain(|path| !is_our_output(path));
    let candidate = |path| Candidate { path, sharing };
    paths.into_iter().map(candidate).collect()
}

/// Whether this process prints to the file, which then grows during the run.
fn is_our_output(file: &Path) -> bool {
    let id = |path: &Path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    static OUTPUTS: OnceLock<[Option<(u64, u64)>; 2]> = OnceLock::new();
    let outputs =
        OUTPUTS.get_or_init(|| ["/dev/stdout", "/dev/stderr"].map(|name| id(name.as_ref())));
    id(file).is_some_and(|file| outputs.contains(&Some(file)))
}

/// `None` if nothing in the subfolder is known to be part of the bot.
fn subfolder_sharing(folder: &Candidate, mentions: &Mentions) -> Option<Sharing> {
    let Candidate { path, sharing } = folder;
    if *sharing == Sharing::Named || mentions.has(path) {
        return Some(Sharing::Named);
    }
    if *sharing == Sharing::Own && !has_test_name(path) {
        return Some(Sharing::Own);
    }
    // Most short words occur somewhere in a library, so its files must be named as well.
    (mentions.is_in_binary(&name_of(path)) && !is_buildable(path)).then_some(Sharing::Unrelated)
}

fn is_test_or_bot(file: &Path, sharing: Sharing) -> bool {
    let is_bot = || is_library(file) || is_python_file(file) && PythonFile::read(file).defines_bot;
    has_test_name(file) || sharing == Sharing::OwnFiles && (has_entry_name(file) || is_bot())
}

/// What the other bots in the folder name.
fn other_bots(folder: &Path, main: &[&Path]) -> Mentions {
    let mut bots = entries(folder);
    bots.retain(|path| {
        let is_bot =
            || is_library(path) || is_python_file(path) && PythonFile::read(path).defines_bot;
        !main.contains(&&**path) && is_bot()
    });
    Mentions::of_files(&bots)
}
