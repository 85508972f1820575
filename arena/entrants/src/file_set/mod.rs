//! A bot is a set of files. Of the user's files it can read exactly those, and their hash is its
//! build. So a file that is missed is a refused read, and never a stale result or a leak.
//!
//! docs/class.md states the rule for users.

mod changes;
mod content;
mod folder;
mod imports;
mod kept;
mod rivals;
mod survey;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use changes::ChangeDetector;
pub(crate) use content::Content;
pub use folder::files_in;
pub(crate) use folder::stands_for_folder;
pub(crate) use rivals::Rivals;
pub(crate) use survey::named_by_options;

use crate::{Bot, Build, Source};

/// For each house bot, the hash of all the source that its play comes from. build.rs makes it.
const HOUSE_SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/house.rs"));

/// One of a bot's files.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub path: PathBuf,
    /// What it is hashed under, which stays the same when the bot moves. It is empty for a file
    /// that the bot is entered as.
    pub name: PathBuf,
    pub content: Content,
}

impl Member {
    pub fn is_main(&self) -> bool {
        self.name.as_os_str().is_empty()
    }
}

/// The files that one bot is made of.
#[derive(Clone, Debug, Default)]
pub struct FileSet {
    /// Those that it is entered as, and then the rest by name.
    pub(crate) members: Vec<Member>,
    folders: Vec<PathBuf>,
    /// Where its Python finds modules of the user's own.
    module_folders: Vec<PathBuf>,
    is_copy: bool,
}

impl FileSet {
    /// Finds and reads the files of a bot that is entered by itself.
    pub fn of(source: &Source, with: &[PathBuf]) -> io::Result<Self> {
        survey::survey(source, with, &Rivals::default())
    }

    pub(crate) fn among(source: &Source, with: &[PathBuf], rivals: &Rivals) -> io::Result<Self> {
        survey::survey(source, with, rivals)
    }

    /// The files that the bot may read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.members.iter().map(|member| &*member.path)
    }

    /// The folders in which it may list names. It then finds a file that is not its own and is
    /// refused, where it might otherwise take the file for missing and play on without it.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        let all = self.folders.iter().chain(&self.module_folders);
        all.map(PathBuf::as_path)
    }

    /// What must stand in for `PYTHONPATH`, if these are the copies of a kept build.
    pub fn python_path(&self) -> Option<&[PathBuf]> {
        self.is_copy.then_some(&self.module_folders)
    }

    pub(crate) fn build(&self, source: &Source) -> Build {
        let words = match source {
            Source::Builtin(name) => {
                let code = HOUSE_SOURCES.iter().find(|(known, _)| known == name);
                serde_json::json!([name, code.map(|(_, hash)| hash)])
            }
            Source::Command(line) => serde_json::json!(line.arguments),
            Source::Plugin(_) | Source::Python(_) | Source::Learned(_) => serde_json::json!([]),
        };
        let mut hasher = blake3::Hasher::new();
        hasher.update(words.to_string().as_bytes());
        for Member { name, content, .. } in &self.members {
            hasher.update(arena_os::with_slashes(name).as_bytes());
            hasher.update(b"\0").update(content.hash.as_bytes());
        }
        Build::Files {
            build: format!("blake3:{}", hasher.finalize()),
        }
    }
}

/// The files that a bot was entered with. A stored bot has none until they are found again.
#[derive(Clone, Debug, Default)]
pub struct EnteredFiles(pub(crate) Option<Arc<FileSet>>);

/// The build stands for them, so they make no two bots differ.
impl PartialEq for EnteredFiles {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for EnteredFiles {}

impl Bot {
    /// Its files as they were when it was entered, or for a stored bot, as they are now.
    pub fn files(&self) -> io::Result<Arc<FileSet>> {
        match &self.entered_files.0 {
            Some(files) => Ok(files.clone()),
            None => FileSet::of(&self.source, &self.further_paths()).map(Arc::new),
        }
    }

    /// The bot with its files as they are now, which may be another build.
    pub fn as_now(&self) -> io::Result<Self> {
        let files = self.files()?;
        Ok(Self {
            build: files.build(&self.source),
            entered_files: EnteredFiles(Some(files)),
            with: self.further_paths(),
            ..self.clone()
        })
    }
}

/// Whether two Python files, each with all of its folder, are the same bot.
pub(crate) fn same_python_bot(one: &Path, other: &Path) -> bool {
    let build = |file: &Path| {
        let source = Source::Python(file.into());
        let files = FileSet::of(&source, &[file.parent()?.into()]).ok()?;
        Some(files.build(&source))
    };
    crate::files::is_python_file(one) && build(one).is_some_and(|it| Some(it) == build(other))
}
