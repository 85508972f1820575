//! Copies of the builds that have played, so that each can play again after its files change.
//!
//! Under the cache's `kept/`, `files/HASH` is each content once, `builds/KEY.json` lists one
//! build, and `copies/KEY/` is that build laid out under its own absolute paths, once it is needed.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use arena_os as os;
use serde::{Deserialize, Serialize};

use super::{Content, EnteredFiles, FileSet, Member};
use crate::files::{cache_folder, resolved, write_private};
use crate::{Bot, CommandLine, Source};

/// The most that is copied of one build, from its smallest file up. The larger files must still be
/// in their places when it plays again.
const MAX_KEPT_BYTES: u64 = 256 << 20;
const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct KeptBuild {
    format: u64,
    files: Vec<KeptFile>,
    folders: Vec<PathBuf>,
    module_folders: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct KeptFile {
    path: PathBuf,
    name: PathBuf,
    hash: String,
    is_program: bool,
}

fn store() -> io::Result<PathBuf> {
    Ok(cache_folder().ok_or(io::ErrorKind::NotFound)?.join("kept"))
}

fn damaged() -> io::Error {
    io::ErrorKind::InvalidData.into()
}

/// Where a path is within a copy.
fn within(copy: &Path, path: &Path) -> PathBuf {
    let names = path.components();
    let names = names.filter(|part| matches!(part, Component::Normal(_)));
    copy.components().chain(names).collect()
}

impl Bot {
    /// One build from two places has two lists, as they hold its paths.
    fn key(&self) -> String {
        let text = format!("{} {:?}", self.build, self.source.file());
        blake3::hash(text.as_bytes()).to_hex()[..32].to_owned()
    }

    /// Keeps a copy of the files that the bot was entered with.
    pub fn keep(&self) -> io::Result<()> {
        let entered = self.entered_files.0.as_ref();
        let Some(files) = entered.filter(|_| self.source.file().is_some()) else {
            return Ok(());
        };
        let store = store()?;
        let list = store.join(format!("builds/{}.json", self.key()));
        let mut by_size: Vec<&Member> = files.members.iter().collect();
        by_size.sort_by_key(|member| member.content.stamp.bytes);
        let mut bytes = 0;
        for Member { path, content, .. } in by_size {
            bytes += content.stamp.bytes;
            let kept = store.join(format!("files/{}", content.hash));
            if bytes <= MAX_KEPT_BYTES && !kept.exists() {
                let read = fs::read(path)?;
                if blake3::hash(&read) != content.hash {
                    return Err(damaged());
                }
                write_private(&kept, &read)?;
            }
        }
        if list.exists() {
            return Ok(());
        }
        let file = |member: &Member| KeptFile {
            path: member.path.clone(),
            name: member.name.clone(),
            hash: member.content.hash.to_string(),
            is_program: os::is_executable(&member.path),
        };
        let build = KeptBuild {
            format: FORMAT,
            files: files.members.iter().map(file).collect(),
            folders: files.folders.clone(),
            module_folders: files.module_folders.clone(),
        };
        write_private(&list, &serde_json::to_vec(&build)?)
    }

    /// The same build, playing from the copies that were [kept](Self::keep).
    pub fn kept(&self) -> io::Result<Self> {
        let (store, key) = (store()?, self.key());
        let list = fs::read(store.join(format!("builds/{key}.json")))?;
        let build: KeptBuild = serde_json::from_slice(&list)?;
        if build.format != FORMAT {
            return Err(damaged());
        }
        let copy = store.join("copies").join(key);
        let members = build.files.iter().map(|file| file.lay_out(&store, &copy));
        let moved = |paths: &[PathBuf]| paths.iter().map(|path| within(&copy, path)).collect();
        let files = FileSet {
            members: members.collect::<io::Result<_>>()?,
            folders: moved(&build.folders),
            module_folders: moved(&build.module_folders),
            is_copy: true,
        };
        if files.build(&self.source) != self.build {
            return Err(damaged());
        }
        self.moved_into(&copy, files)
    }

    fn moved_into(&self, copy: &Path, files: FileSet) -> io::Result<Self> {
        // What is not the bot's own, such as an interpreter, stays where it is.
        let moved = |path: &Path| {
            let there = within(copy, &resolved(path));
            if there.exists() { there } else { path.into() }
        };
        let moved_word = |word: &String| {
            let flag = word
                .split_inclusive('=')
                .next()
                .filter(|_| !Path::new(word).has_root());
            match word.split_at(flag.map_or(0, str::len)) {
                (flag, path) if Path::new(path).has_root() => {
                    format!("{flag}{}", moved(path.as_ref()).display())
                }
                _ => word.clone(),
            }
        };
        let source = match &self.source {
            Source::Builtin(_) => return Err(io::ErrorKind::Unsupported.into()),
            Source::Plugin(file) => Source::Plugin(moved(file)),
            Source::Python(file) => Source::Python(moved(file)),
            Source::Learned(file) => Source::Learned(moved(file)),
            Source::Command(line) => {
                let working_folder = within(copy, &resolved(&line.working_folder));
                fs::create_dir_all(&working_folder)?;
                Source::Command(CommandLine {
                    protocol: line.protocol,
                    path: moved(&line.path),
                    program: moved(&line.program),
                    arguments: line.arguments.iter().map(moved_word).collect(),
                    named: line.named.iter().map(|path| moved(path)).collect(),
                    working_folder,
                })
            }
        };
        let options = self.options.iter();
        Ok(Self {
            source,
            options: options.map(|(k, v)| (k.clone(), moved_word(v))).collect(),
            with: self.with.iter().map(|path| moved(path)).collect(),
            entered_files: EnteredFiles(Some(Arc::new(files))),
            ..self.clone()
        })
    }
}

impl KeptFile {
    /// Puts the file in its place within `copy`, unless it is there.
    fn lay_out(&self, store: &Path, copy: &Path) -> io::Result<Member> {
        let hash = blake3::Hash::from_hex(&self.hash).map_err(|_| damaged())?;
        let sound = |path: &Path| Content::of(path).ok().filter(|it| it.hash == hash);
        let path = within(copy, &self.path);
        if sound(&path).is_none() {
            let sources = [store.join(format!("files/{hash}")), self.path.clone()];
            let source = sources.iter().find(|source| sound(source).is_some());
            let mut source = File::open(source.ok_or(io::ErrorKind::NotFound)?)?;
            let folder = path.parent().unwrap_or(copy);
            os::create_private_folder(folder)?;
            let mut unfinished = os::draft_in(folder, 0o600)?;
            io::copy(&mut source, unfinished.as_file_mut())?;
            os::set_program(unfinished.as_file(), self.is_program)?;
            os::put_in_place(unfinished, &path)?;
        }
        Ok(Member {
            content: sound(&path).ok_or_else(damaged)?,
            name: self.name.clone(),
            path,
        })
    }
}
