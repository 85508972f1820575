//! Whether two bots are one build, and how one that formats 1 and 2 of `run.json` stored is known.
//!
//! Those formats have `hash`, of the files that the bot was entered as, and may have `build`, which
//! adds some of the files beside them. A run that recognises such a bot stores it anew.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use crate::file_set::{Content, Rivals, stands_for_folder};
use crate::files::{entries, has_extension, resolved, stem_of};
use crate::python_file::has_test_name;
use crate::{Bot, Build, Source};
use arena_os::RealPath;

/// The house bots that play otherwise than in formats 1 and 2, where a name was their build.
const HOUSE_BOTS_SINCE_CHANGED: &[&str] = &["expectimax", "negamax"];
/// The kinds of file that a stored `build` took in only if the bot's code named them.
const SELDOM_COUNTED: &[&str] = &[
    "csv", "doc", "docx", "err", "gif", "htm", "html", "ipynb", "jpeg", "jpg", "json", "jsonl",
    "md", "ndjson", "odt", "out", "pdf", "png", "rst", "sh", "svg", "tsv", "txt", "zip",
];
/// The most files that are hashed in the search for one stored `build`, over all its tries.
const MAX_SEARCH_STEPS: usize = 2_000_000;
/// A larger neighbour is not hashed only to see whether a stored `build` took it in.
const MAX_NEIGHBOUR_BYTES: u64 = 64 << 20;

impl Bot {
    /// Whether both have the same files and options, whoever entered them.
    pub fn is_same_build(&self, other: &Self) -> bool {
        use Build::{Files, Partial};
        if self.options != other.options {
            return false;
        }
        match (&self.build, &other.build) {
            (Files { .. }, Files { .. }) => self.build == other.build,
            (Files { .. }, Partial { .. }) => other.is_same_build(self),
            _ if self.source.file().is_none() && self.source != other.source => false,
            (Partial { hash, build }, Files { .. }) => {
                // A stored bot's files may have changed since it got its build.
                let is_current = || {
                    let files = other.files();
                    files.is_ok_and(|files| files.build(&other.source) == other.build)
                };
                other.main_hash().as_ref() == Some(hash)
                    && other.had_build(build.as_deref())
                    && (other.source.file().is_none() || is_current())
            }
            (
                Partial { hash, build },
                Partial {
                    hash: theirs,
                    build: their_build,
                },
            ) => {
                let builds = build.as_ref().zip(their_build.as_ref());
                builds.map_or(hash == theirs, |(ours, theirs)| ours == theirs)
            }
        }
    }

    /// Whether both want one name. Without a `build`, a folder's bot was named for its file.
    pub fn has_label_of(&self, other: &Self) -> bool {
        self.label == other.label
            || self.was_named_for_file(other)
            || other.was_named_for_file(self)
    }

    /// Whether this is `other` under the name that its file gave it.
    pub fn was_named_for_file(&self, other: &Self) -> bool {
        matches!(self.build, Build::Partial { build: None, .. })
            && other.origin.is_some()
            && (other.source.file()).is_some_and(|file| stem_of(file) == self.label)
    }

    /// Its `with`, which formats 1 and 2 did not store.
    pub(crate) fn further_paths(&self) -> Vec<PathBuf> {
        if let Build::Files { .. } = self.build {
            return self.with.clone();
        }
        let has_folder =
            |file: &&Path| self.origin.is_some() || stands_for_folder(file, &Rivals::default());
        let folder = self.source.file().filter(has_folder).and_then(Path::parent);
        let (values, here) = (self.options.values(), std::env::current_dir());
        let named =
            crate::file_set::named_by_options(&self.source, values, &here.unwrap_or_default());
        named
            .into_iter()
            .chain(folder.map(Path::to_owned))
            .collect()
    }

    /// What `hash` would be.
    fn main_hash(&self) -> Option<String> {
        let mut hasher = blake3::Hasher::new();
        let files = match &self.source {
            Source::Builtin(_) => return Some("builtin".to_owned()),
            Source::Plugin(file) | Source::Python(file) | Source::Learned(file) => vec![&**file],
            Source::Command(line) => {
                serde_json::to_writer(&mut hasher, &line.arguments).ok()?;
                line.files().collect()
            }
        };
        for file in files {
            hasher.update_reader(File::open(file).ok()?).ok()?;
        }
        Some(format!("blake3:{}", hasher.finalize()))
    }

    /// Whether the files that a stored `build` took in are all as they were. It does not say which
    /// those were, so the likely choices are tried, and only one with that very hash counts.
    pub fn had_build(&self, build: Option<&str>) -> bool {
        match (&self.source, build) {
            (Source::Builtin(name), _) => {
                !HOUSE_BOTS_SINCE_CHANGED.contains(&&**name)
                    && build.is_none_or(|build| build == format!("builtin:{name}"))
            }
            (_, None) => true,
            (_, Some(build)) => Search::new(self, build).is_some_and(Search::finds),
        }
    }
}

/// A file that a stored `build` may have taken in.
struct Candidate {
    path: PathBuf,
    hash: blake3::Hash,
    is_counted: bool,
}

struct Search {
    wanted: blake3::Hash,
    /// With the arguments and the main files.
    start: blake3::Hasher,
    /// Each added the counted files under it, by their paths within it.
    folders: Vec<PathBuf>,
    candidates: Vec<Candidate>,
    steps_left: usize,
}

impl Search {
    fn new(bot: &Bot, build: &str) -> Option<Self> {
        let wanted = blake3::Hash::from_hex(build.strip_prefix("blake3:")?).ok()?;
        let (files, mut start) = (bot.files().ok()?, blake3::Hasher::new());
        let (main, others): (Vec<_>, Vec<_>) = files.members.iter().partition(|it| it.is_main());
        let (mut words, mut folders) = (&[][..], Vec::new());
        if let Source::Command(line) = &bot.source {
            words = &line.arguments;
            folders.extend(line.named.iter().filter(|path| path.is_dir()).cloned());
            if line.named.is_empty() && main.is_empty() {
                folders.push(line.working_folder.clone());
            }
        }
        serde_json::to_writer(&mut start, words).ok()?;
        for file in &main {
            start.update(file.content.hash.as_bytes());
            if !bot.source.is_installed(&file.path) {
                folders.extend(file.path.parent().map(Path::to_owned));
            }
        }
        let folders: Vec<PathBuf> = folders.iter().flat_map(|it| it.real_path()).collect();

        let own: BTreeSet<&Path> = others.iter().map(|member| &*member.path).collect();
        let mut paths: BTreeSet<PathBuf> = own.iter().map(|&path| path.into()).collect();
        let neighbours = folders.iter().flat_map(|folder| entries(folder));
        let is_small =
            |file: std::fs::Metadata| file.is_file() && file.len() <= MAX_NEIGHBOUR_BYTES;
        paths.extend(neighbours.filter(|path| path.metadata().is_ok_and(is_small)));
        paths.retain(|path| {
            folders.iter().any(|folder| path.starts_with(folder))
                && !main.iter().any(|file| file.path == resolved(path))
        });
        let candidate = |path: PathBuf| {
            let is_seldom = has_extension(&path, SELDOM_COUNTED)
                || path.extension().is_none()
                || path.ancestors().take(2).any(has_test_name);
            Some(Candidate {
                hash: Content::of(&path).ok()?.hash,
                is_counted: own.contains(&*path) && !is_seldom,
                path,
            })
        };
        Some(Self {
            wanted,
            start,
            candidates: paths.into_iter().filter_map(candidate).collect(),
            folders,
            steps_left: MAX_SEARCH_STEPS,
        })
    }

    fn finds(mut self) -> bool {
        (0..=self.candidates.len()).any(|changes| self.finds_with(changes, 0))
    }

    /// Tries each way to count so many of the candidates from `first` on otherwise.
    fn finds_with(&mut self, changes: usize, first: usize) -> bool {
        if changes == 0 {
            self.steps_left = self.steps_left.saturating_sub(self.candidates.len());
            return self.hash() == self.wanted;
        }
        for index in first..self.candidates.len() {
            if self.steps_left == 0 {
                break;
            }
            self.candidates[index].is_counted ^= true;
            if self.finds_with(changes - 1, index + 1) {
                return true;
            }
            self.candidates[index].is_counted ^= true;
        }
        false
    }

    fn hash(&self) -> blake3::Hash {
        let mut hasher = self.start.clone();
        for folder in &self.folders {
            for file in self.candidates.iter().filter(|file| file.is_counted) {
                if let Ok(name) = file.path.strip_prefix(folder) {
                    hasher.update(name.as_os_str().as_encoded_bytes());
                    hasher.update(b"\0").update(file.hash.as_bytes());
                }
            }
        }
        hasher.finalize()
    }
}
