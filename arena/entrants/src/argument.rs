//! Reads the bots that a command line names.

use std::path::{self, Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use arena_core::text::printable;

use crate::archive::ZipLimits;
use crate::build::{Profile, build_all, buildable_folders, library_of};
use crate::class::{self, Contents, Scratch, Submission};
use crate::command_line::split_command;
use crate::files::{cache_folder, is_python_file, is_zip, name_of, stem_of};
use crate::names::distinct_names;
use crate::options::{BotOptions, split};
use crate::{Bot, CommandLine, LeftOut, MAX_BOTS, Source};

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
            lineup.add(
                Found::command(argument, CommandLine::parse(protocol, text)),
                &options,
            );
        } else if let Some(name) = builtin_name(target).filter(|_| !path.exists()) {
            let source = Ok(Source::Builtin(name.into()));
            lineup.add(Found::new(argument, name, source), &options);
        } else if path.is_dir() || is_zip(path) {
            for found in bots_in(path, build_first) {
                lineup.add(found, &options);
            }
        } else {
            lineup.add(Found::file(argument, path), &options);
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

fn no_such_file(path: &Path) -> String {
    let completed = ["so", "py"].map(|extension| format!("{}.{extension}", path.display()));
    match completed.iter().find(|file| Path::new(file).is_file()) {
        Some(file) => format!("no such file; did you mean {file}?"),
        None if is_python_file(path) => "no such file; check the path".to_owned(),
        None => "no such file; check the path, or make the library with `arena build`".to_owned(),
    }
}

fn file_source(path: &Path) -> Result<Source, String> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(no_such_file(path)),
        Err(error) => Err(format!("cannot read it: {error}; check the path")),
        Ok(file) if !file.is_file() => Err("it is not a regular file; name a bot".to_owned()),
        Ok(_) => match path::absolute(path) {
            Ok(path) if path.to_str().is_some() => Ok(Source::of_file(path)),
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

    fn add(&mut self, found: Found, options: &BotOptions) {
        let label = options.name.clone().unwrap_or(found.label);
        let bot = found.source.and_then(|source| {
            let cannot_read = |error: io::Error| match error.kind() {
                io::ErrorKind::Other => error.to_string(),
                _ => format!("cannot read it: {error}; check its permissions"),
            };
            let mut bot = Bot {
                label: label.clone(),
                hash: source.hash().map_err(cannot_read)?,
                build: None,
                source,
                options: options.for_bot.clone(),
                origin: found.origin,
                argument: found.argument.clone(),
            };
            bot.build = Some(bot.current_build().map_err(cannot_read)?);
            Ok(bot)
        });
        match bot {
            Ok(bot) => self.bots.push(bot),
            Err(cause) => (self.left_out).push(LeftOut::named(&label, &found.argument, &cause)),
        }
    }
}

/// A bot that an argument stands for, before its files are read.
struct Found {
    argument: String,
    label: String,
    /// An error gives the cause and the remedy.
    source: Result<Source, String>,
    origin: Option<PathBuf>,
}

impl Found {
    fn new(argument: &str, label: &str, source: Result<Source, String>) -> Self {
        Self {
            argument: argument.to_owned(),
            label: label.to_owned(),
            source,
            origin: None,
        }
    }

    fn file(argument: &str, path: &Path) -> Self {
        let stem = stem_of(path);
        let short = stem.strip_prefix("lib");
        let short = short.filter(|rest| !rest.is_empty() && !is_python_file(path));
        Self::new(argument, short.unwrap_or(&stem), file_source(path))
    }

    fn command(argument: &str, line: Result<CommandLine, String>) -> Self {
        let label = line.as_ref().map(|line| stem_of(&line.path));
        Self::new(
            argument,
            &label.unwrap_or_default(),
            line.map(Source::Command),
        )
    }

    /// A folder of source stands for the library beside it.
    fn library(source: &Path) -> Self {
        let library = library_of(source);
        let mut found = Self::file(&library.to_string_lossy(), &library);
        if !library.exists() {
            found.source = Err("it is not built; add --build, or run `arena build`".to_owned());
        }
        found
    }

    /// `named` is the folder or zip that the user named. Also gives the source to build, if any.
    fn submission(named: &Path, submission: Submission, is_whole: bool) -> (Self, Option<PathBuf>) {
        let Submission { owner, path, files } = submission;
        let entry = files.map(|files| files.entry);
        let source = entry.clone().ok().filter(|entry| entry.is_dir());
        if source.as_ref() == Some(&path) && name_of(&path) == owner && !is_zip(named) {
            return (Self::library(&path), source);
        }
        let shown = if path.starts_with(named) {
            path
        } else {
            named.join(name_of(&path))
        };
        let bot = match &source {
            Some(source) => Self::library(source).source,
            None => entry.and_then(|entry| file_source(&entry)),
        };
        // A course system names each upload anew, so the place is the owner's and not the file's.
        let origin = if is_whole {
            shown.clone()
        } else {
            shown.with_file_name(&owner)
        };
        let origin = path::absolute(&origin).unwrap_or(origin);
        let found = Self {
            origin: Some(origin.to_string_lossy().as_ref().into()),
            ..Self::new(&shown.to_string_lossy(), &owner, bot)
        };
        (found, source)
    }
}

/// The bots that a folder or a zip stands for, in the order of their paths.
fn bots_in(named: &Path, build_first: bool) -> Vec<Found> {
    let mut bots = list(named).unwrap_or_else(|cause| {
        let found = Found::new(&named.to_string_lossy(), &stem_of(named), Err(cause));
        vec![(found, None)]
    });
    bots.sort_by(|(one, _), (other, _)| Path::new(&one.argument).cmp(Path::new(&other.argument)));
    if build_first {
        let with_source = bots
            .iter_mut()
            .filter_map(|(bot, source)| Some((bot, source.as_deref()?)));
        let (to_build, sources): (Vec<&mut Found>, Vec<&Path>) = with_source.unzip();
        for ((bot, built), source) in to_build
            .into_iter()
            .zip(build_all(&sources, Profile::Speed))
            .zip(sources)
        {
            // A library that is older than its source is not the bot that was meant.
            let library = built.map_err(|error| format!("{error:#}"));
            if library.is_err() && bot.origin.is_none() {
                bot.argument = source.to_string_lossy().into_owned();
            }
            bot.source = library.and_then(|library| file_source(&library));
        }
    }
    bots.into_iter().map(|(bot, _)| bot).collect()
}

/// Each bot, with its source if it is in Rust or C.
fn list(named: &Path) -> Result<Vec<(Found, Option<PathBuf>)>, String> {
    if buildable_folders(named) == [named] {
        return Ok(vec![(Found::library(named), Some(named.into()))]);
    }
    let cache = cache_folder().unwrap_or_default().join("unpacked");
    let scratch = Scratch {
        folder: &cache,
        limits: ZipLimits::default(),
    };
    let Contents {
        files,
        submissions,
        is_one_bot,
    } = class::read(named, scratch)?;
    if files.is_empty() && submissions.is_empty() {
        return Err("the folder holds no bot".to_owned());
    }
    let files = files
        .iter()
        .map(|file| (Found::file(&file.to_string_lossy(), file), None));
    let submissions = submissions.into_iter();
    let submissions = submissions.map(|one| Found::submission(named, one, is_one_bot));
    Ok(files.chain(submissions).collect())
}
