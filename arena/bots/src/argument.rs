//! Reads the bots that a command line names.

use std::collections::BTreeMap;
use std::path::{self, Path};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use arena_core::text::printable;
use games::Options;

use crate::build::{build, buildable_folders, library_of};
use crate::command_line::split_command;
use crate::folder::{bot_files, is_python_file};
use crate::names::{MAX_NAME_CHARS, distinct_names};
use crate::{Bot, CommandLine, LeftOut, MAX_BOTS, Source};

const MAX_OPTIONS: usize = 64;
/// Of all one bot's options together, in bytes.
const MAX_OPTION_BYTES: usize = 4096;

/// The bots that arguments name, and those that cannot play.
#[derive(Debug, Default)]
pub struct Lineup {
    pub bots: Vec<Bot>,
    pub left_out: Vec<LeftOut>,
}

/// Finds the bots, after building the folders among them if `build_first` is set. Only a wrong
/// call is an error: a bot that is missing is left out.
pub fn gather(arguments: &[String], build_first: bool) -> Result<Lineup> {
    let mut lineup = Lineup::default();
    for argument in arguments {
        let (target, options) = split(argument);
        let command = split_command(argument).filter(|_| !Path::new(target).exists());
        let options = BotOptions::parse(command.map_or(options, |(.., options)| options));
        let options = options.with_context(|| printable(&format!("{argument:.200}")))?;
        let path = Path::new(target);
        if let Some((protocol, text, _)) = command {
            lineup.add_command(argument, CommandLine::parse(protocol, text), &options);
        } else if let Some(name) = builtin_name(target).filter(|_| !path.exists()) {
            lineup.add(argument, name, Ok(Source::Builtin(name.into())), &options);
        } else if path.is_dir() {
            lineup.add_folder(path, &options, build_first);
        } else {
            lineup.add_file(argument, path, &options);
        }
        ensure!(
            lineup.bots.len() <= MAX_BOTS,
            "a run takes at most {MAX_BOTS} bots"
        );
    }
    Ok(lineup)
}

/// The name after `builtin:`. A house bot's name may stand alone, unless a bot of the user's own
/// could be meant by it.
fn builtin_name(target: &str) -> Option<&str> {
    let is_file = |extension| Path::new(target).with_extension(extension).exists();
    let stands_alone = arena_house::NAMES.contains(&target) && !is_file("so") && !is_file("py");
    target
        .strip_prefix("builtin:")
        .or(stands_alone.then_some(target))
}

/// The bot and its options. What names an existing file is that file, colons and all.
pub(super) fn split(argument: &str) -> (&str, &str) {
    let skipped = if argument.starts_with("builtin:") {
        1
    } else {
        0
    };
    let colons = || argument.match_indices(':').skip(skipped).map(|(at, _)| at);
    let ends = colons().chain([argument.len()]);
    let existing = ends
        .filter(|&at| Path::new(&argument[..at]).exists())
        .last();
    let before_options = || colons().find(|&at| argument[at..].contains('='));
    let at = existing.or_else(before_options).unwrap_or(argument.len());
    (&argument[..at], argument.get(at + 1..).unwrap_or_default())
}

struct BotOptions {
    name: Option<String>,
    for_bot: BTreeMap<String, String>,
}

impl BotOptions {
    fn parse(text: &str) -> Result<Self> {
        ensure!(
            text.len() <= MAX_OPTION_BYTES,
            "a bot's options take at most {MAX_OPTION_BYTES} bytes"
        );
        let options = Options::parse(text.split(',').filter(|pair| !pair.is_empty()))?;
        let owned = options.iter().map(|(k, v)| (k.to_owned(), v.to_owned()));
        let mut for_bot: BTreeMap<_, _> = owned.collect();
        ensure!(
            for_bot.len() <= MAX_OPTIONS,
            "a bot takes at most {MAX_OPTIONS} options"
        );
        let name = for_bot.remove("name");
        let fits = |name: &String| (1..=MAX_NAME_CHARS).contains(&name.chars().count());
        ensure!(
            name.as_ref().is_none_or(fits),
            "a name has 1 to {MAX_NAME_CHARS} characters"
        );
        Ok(Self { name, for_bot })
    }
}

fn no_such_file(path: &Path) -> String {
    let completed = ["so", "py"].map(|extension| format!("{}.{extension}", path.display()));
    match completed.iter().find(|file| Path::new(file).is_file()) {
        Some(file) => format!("no such file; did you mean {file}?"),
        None if is_python_file(path) => "no such file; check the path".to_owned(),
        None => "no such file; check the path, or make the library with `arena build`".to_owned(),
    }
}

fn file_source(path: &Path) -> Result<Source, String> {
    let source = if is_python_file(path) {
        Source::Python
    } else {
        Source::Plugin
    };
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(no_such_file(path)),
        Err(error) => Err(format!("cannot read it: {error}; check the path")),
        Ok(file) if !file.is_file() => Err("it is not a regular file; name a bot".to_owned()),
        Ok(_) => match path::absolute(path) {
            Ok(path) if path.to_str().is_some() => Ok(source(path)),
            _ => Err("its path is not UTF-8; rename it".to_owned()),
        },
    }
}

impl Lineup {
    /// The names that the bots would have in a new run.
    pub fn names(&self) -> Vec<String> {
        let all: Vec<&Bot> = self.bots.iter().collect();
        distinct_names(&all, &self.bots, std::iter::empty())
    }

    fn leave_out(&mut self, path: &Path, cause: &str) {
        self.left_out
            .push(LeftOut::new(&path.to_string_lossy(), cause));
    }

    fn add(
        &mut self,
        argument: &str,
        stem: &str,
        source: Result<Source, String>,
        options: &BotOptions,
    ) {
        let hashed = source.and_then(|source| match source.hash() {
            Ok(hash) => Ok((source, hash)),
            Err(error) => Err(format!("cannot read it: {error}; check its permissions")),
        });
        match hashed {
            Ok((source, hash)) => self.bots.push(Bot {
                label: options.name.as_deref().unwrap_or(stem).to_owned(),
                source,
                options: options.for_bot.clone(),
                hash,
                argument: argument.to_owned(),
            }),
            Err(cause) => self.left_out.push(LeftOut::new(argument, &cause)),
        }
    }

    fn add_file(&mut self, argument: &str, path: &Path, options: &BotOptions) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let short = stem
            .strip_prefix("lib")
            .filter(|rest| !rest.is_empty() && !is_python_file(path));
        self.add(argument, short.unwrap_or(&stem), file_source(path), options);
    }

    fn add_command(
        &mut self,
        argument: &str,
        line: Result<CommandLine, String>,
        options: &BotOptions,
    ) {
        let stem = line.as_ref().ok().and_then(|line| line.path.file_stem());
        let stem = stem.unwrap_or_default().to_string_lossy().into_owned();
        self.add(argument, &stem, line.map(Source::Command), options);
    }

    /// A bot's own folder stands for its library, and any other for the bots directly in it.
    fn add_folder(&mut self, folder: &Path, options: &BotOptions, build_first: bool) {
        let sources = buildable_folders(folder);
        let mut files = match &sources[..] {
            [only] if only == folder => Ok(vec![library_of(folder)]),
            _ => Ok(Vec::new()),
        };
        // A library that is older than its source is not the bot that was meant.
        let mut stale = Vec::new();
        for source in sources.iter().filter(|_| build_first) {
            if let Err(error) = build(source) {
                self.leave_out(source, &format!("{error:#}"));
                stale.push(library_of(source));
            }
        }
        if files.as_ref().is_ok_and(Vec::is_empty) {
            files = bot_files(folder);
        }
        match files {
            Err(error) => self.leave_out(folder, &format!("cannot list it: {error}")),
            Ok(files) if files.is_empty() && stale.is_empty() => self.leave_out(
                folder,
                "the folder holds no bot; add --build if it holds their sources",
            ),
            Ok(files) => {
                for file in files.iter().filter(|file| !stale.contains(file)) {
                    self.add_file(&file.to_string_lossy(), file, options);
                }
            }
        }
    }
}
