//! What a bot is made of, and the hash that tells one build of it from another.

mod folder;
mod mentions;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use folder::{DATA, NOTES, Sharing, TEXTS, files_of_bot};
pub(crate) use mentions::Mentions;

use crate::files::{has_extension, is_python_file, stem_of};
use crate::python_file::has_entry_name;
use crate::{Bot, CommandLine, Source};

/// Programs that run a bot and are no part of it, without the version in their names.
const INTERPRETERS: [&str; 22] = [
    "Rscript", "bash", "bun", "dash", "deno", "dotnet", "env", "java", "julia", "lua", "luajit",
    "mono", "node", "nodejs", "perl", "php", "pypy", "python", "ruby", "sh", "uv", "zsh",
];

/// The files that a bot is made of.
#[derive(Default)]
pub(crate) struct Parts {
    /// Those that the user named.
    main: Vec<PathBuf>,
    /// The modules and data beside them, by their paths within the bot's folder.
    pub others: Vec<(PathBuf, PathBuf)>,
}

/// `has_own_folder` says that a Python bot was entered as a folder or a zip.
pub(crate) fn parts(
    source: &Source,
    options: &BTreeMap<String, String>,
    has_own_folder: bool,
) -> io::Result<Parts> {
    let mut words: Vec<&String> = options.values().collect();
    let mut folders = Vec::new();
    let main: Vec<&Path> = match source {
        Source::Builtin(_) => Vec::new(),
        Source::Plugin(file) | Source::Python(file) => vec![file],
        Source::Command(line) => {
            words.extend(&line.arguments);
            let named = line.named.iter().filter(|path| path.is_dir());
            folders.extend(named.map(|folder| (&**folder, Sharing::OwnFiles)));
            if line.is_installed() && line.named.is_empty() && is_interpreter(line) {
                // Such as `python3 -m bot`, whose code can only be here.
                folders.push((&line.working_folder, Sharing::Shared));
            }
            let skipped = usize::from(is_interpreter(line));
            line.files().skip(skipped).collect()
        }
    };
    for &file in &main {
        let sharing = match source {
            Source::Python(_) if has_own_folder => Sharing::Own,
            Source::Command(line) if line.is_installed() && line.program == file => continue,
            _ if has_entry_name(file) => Sharing::OwnFiles,
            _ => Sharing::Shared,
        };
        folders.extend(file.parent().map(|folder| (folder, sharing)));
    }

    let mut mentions = Mentions::default();
    words.iter().for_each(|word| mentions.add_word(word));
    main.iter().for_each(|file| mentions.add_file(file));
    let mut others: Vec<(PathBuf, PathBuf)> = Vec::new();
    for (folder, sharing) in folders {
        let mut files = files_of_bot(folder, sharing, &main, &mut mentions)?;
        files.sort();
        let within = |file: PathBuf| (file.strip_prefix(folder).unwrap_or(&file).into(), file);
        others.extend(files.into_iter().map(within));
    }
    let main = main.into_iter().map(Path::to_owned).collect();
    Ok(Parts { main, others })
}

/// Whether the command's program only runs the bot: it has a well-known name, is the arena, or is
/// installed and is given a script.
fn is_interpreter(line: &CommandLine) -> bool {
    let name = stem_of(&line.program);
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
    let is_script = |file: &Path| {
        let is_data = [DATA, NOTES, TEXTS]
            .iter()
            .any(|kind| has_extension(file, kind));
        let is_settings = has_extension(file, &["cfg", "conf", "ini", "toml", "yaml", "yml"]);
        let is_code = has_extension(file, &["sh", "jar"]) || !is_data && !is_settings;
        is_code && file.extension().is_some()
    };
    INTERPRETERS.contains(&name)
        || line.is_installed() && (name == "arena" || line.files().nth(1).is_some_and(is_script))
}

impl Parts {
    /// `words` are a command's arguments.
    fn hash(&self, words: &[String]) -> io::Result<String> {
        let content = |path: &Path| -> io::Result<blake3::Hash> {
            let mut hasher = blake3::Hasher::new();
            Ok(hasher.update_reader(File::open(path)?)?.finalize())
        };
        let mut hasher = blake3::Hasher::new();
        serde_json::to_writer(&mut hasher, words)?;
        for file in &self.main {
            hasher.update(content(file)?.as_bytes());
        }
        for (name, file) in &self.others {
            // What the arena cannot read, the bot cannot either.
            if let Ok(content) = content(file) {
                hasher
                    .update(name.as_os_str().as_encoded_bytes())
                    .update(b"\0");
                hasher.update(content.as_bytes());
            }
        }
        Ok(format!("blake3:{}", hasher.finalize()))
    }
}

/// Whether two Python files, each in a folder of its own, are the same bot.
pub(crate) fn same_python_bot(one: &Path, other: &Path) -> bool {
    let hash = |file: &Path| {
        let parts = parts(&Source::Python(file.into()), &BTreeMap::new(), true);
        parts.and_then(|parts| parts.hash(&[])).ok()
    };
    is_python_file(one) && hash(one).is_some_and(|hash_of_one| Some(hash_of_one) == hash(other))
}

impl Bot {
    fn parts(&self) -> io::Result<Parts> {
        parts(&self.source, &self.options, self.origin.is_some())
    }

    /// The hash of all that the bot is made of, as its files are now.
    pub fn current_build(&self) -> io::Result<String> {
        match &self.source {
            Source::Builtin(name) => Ok(format!("builtin:{name}")),
            Source::Command(line) => self.parts()?.hash(&line.arguments),
            Source::Plugin(_) | Source::Python(_) => self.parts()?.hash(&[]),
        }
    }

    /// Whether its files differ from those that it was entered with.
    pub fn has_changed(&self) -> io::Result<bool> {
        match &self.build {
            Some(build) => Ok(self.current_build()? != *build),
            None => Ok(self.source.hash()? != self.hash),
        }
    }

    /// Whether both have the same files and options, whoever entered them. Of a bot that an older
    /// release stored, only the main file is known.
    pub fn is_same_build(&self, other: &Self) -> bool {
        let has_same_files = match (&self.build, &other.build) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ if self.source.file().is_none() => self.source == other.source,
            _ => self.hash == other.hash,
        };
        has_same_files && self.options == other.options
    }
}

/// Notices a bot's files changing under a run, which would mix two builds under one name.
#[derive(Clone)]
pub struct ChangeDetector {
    watches_data: bool,
    files: Vec<PathBuf>,
    /// The inode, size and time of each file when the hash was last checked. They are far cheaper
    /// than the hash.
    stamps: Option<Vec<(u64, u64, i64, i64)>>,
}

impl ChangeDetector {
    /// Without `watches_data`, only the main files count. That suits a bot outside the sandbox,
    /// which may write beside itself.
    pub fn new(watches_data: bool) -> Self {
        Self {
            watches_data,
            files: Vec::new(),
            stamps: None,
        }
    }

    /// Give it the same bot each time. A bot whose files are gone has changed.
    pub fn has_changed(&mut self, bot: &Bot) -> bool {
        if self.stamps.is_none() {
            let Parts { main, others } = bot.parts().unwrap_or_default();
            let others = others.into_iter().filter(|_| self.watches_data);
            self.files = main
                .into_iter()
                .chain(others.map(|(_, file)| file))
                .collect();
        }
        let stamp = |path| {
            let file = fs::metadata(path).ok()?;
            Some((file.ino(), file.size(), file.mtime(), file.mtime_nsec()))
        };
        let stamps: Option<Vec<_>> = self.files.iter().map(stamp).collect();
        if stamps.is_some() && stamps == self.stamps {
            return false;
        }
        let has_changed = if self.watches_data {
            bot.has_changed()
        } else {
            bot.source.hash().map(|hash| hash != bot.hash)
        };
        let has_changed = has_changed.unwrap_or(true);
        self.stamps = stamps.filter(|_| !has_changed);
        has_changed
    }
}
