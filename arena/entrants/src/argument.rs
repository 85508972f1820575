//! Reads the bots that a command line names.

use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use arena_core::text::printable;
use arena_os::{LIBRARY, shell_word};

use crate::archive::ZipLimits;
use crate::build::{buildable_folders, library_of, newer_source};
use crate::class::{self, Contents, Scratch, Submission};
use crate::command_line::split_command;
use crate::file_set::{Rivals, named_by_options, stands_for_folder};
use crate::files::{
    cache_folder, is_archive, is_built, is_jar, is_learned, is_python_file, name_of, resolved,
    stem_of,
};
use crate::names::distinct_names;
use crate::old_version::old_version;
use crate::options::{BotOptions, split};
use crate::unplayable::{is_notebook, why_unplayable};
use crate::{Bot, CommandLine, EnteredFiles, FileSet, LeftOut, MAX_BOTS, Protocol, Source};

/// Builds folders of source, and gives the library of each.
pub type BuildAll<'a> = &'a dyn Fn(&[&Path]) -> Vec<Result<PathBuf>>;

/// The bots that arguments name, and those that cannot play.
#[derive(Debug, Default)]
pub struct Lineup {
    pub bots: Vec<Bot>,
    pub left_out: Vec<LeftOut>,
}

/// As [`gather_built`], with nothing built.
pub fn gather(arguments: &[String]) -> Result<Lineup> {
    gather_built(arguments, None)
}

/// Finds the bots, after building the folders among them if there is a way to `build`. A wrong call
/// is an error, as is a library that is older than its source. A bot that is missing is left out.
pub fn gather_built(arguments: &[String], build: Option<BuildAll>) -> Result<Lineup> {
    gather_from(Path::new(""), arguments, build)
}

/// The one bot that an argument names when it is typed in `folder`.
pub fn bot_in(folder: &Path, argument: &str) -> Result<Bot> {
    let mut lineup = gather_from(folder, &[argument.to_owned()], None)?;
    if let Some(left_out) = lineup.left_out.first() {
        bail!("{}", left_out.cause);
    }
    ensure!(lineup.bots.len() == 1, "it names several bots");
    Ok(lineup.bots.remove(0))
}

/// Paths start from `folder`.
fn gather_from(folder: &Path, arguments: &[String], build: Option<BuildAll>) -> Result<Lineup> {
    let (mut groups, mut count, mut rivals) = (Vec::new(), 0, Rivals::default());
    for argument in arguments {
        let (found, options) = find(folder, argument, build)?;
        for bot in &found {
            let Ok(source) = &bot.source else { continue };
            count += 1;
            if bot.old_version.is_some() {
                continue;
            }
            ensure_fresh(source)?;
            let place = bot
                .folder
                .as_deref()
                .or(source.main_files().first().copied());
            place.inspect(|place| rivals.add(place));
        }
        ensure!(count <= MAX_BOTS, "a run takes at most {MAX_BOTS} bots");
        groups.push((found, options));
    }
    let mut lineup = Lineup::default();
    for (found, options) in groups {
        for mut found in found {
            found.label = options.name.clone().unwrap_or(found.label);
            match found.enter(folder, &options, &rivals) {
                Ok(bot) => lineup.bots.push(bot),
                Err(cause) => {
                    (lineup.left_out).push(LeftOut::named(&found.label, &found.argument, &cause))
                }
            }
        }
    }
    Ok(lineup)
}

/// The bots of one argument, and the options that each of them gets.
fn find(
    folder: &Path,
    argument: &str,
    build: Option<BuildAll>,
) -> Result<(Vec<Found>, BotOptions)> {
    let (target, options) = split(argument, folder);
    let path = &folder.join(target);
    let command = split_command(argument).filter(|_| !path.exists());
    let options = BotOptions::parse(command.map_or(options, |(.., options)| options));
    let options = options.with_context(|| printable(&format!("{argument:.200}")))?;
    let found = if let Some((protocol, text, _)) = command {
        let line = CommandLine::parse(protocol, text, folder);
        vec![Found::command(argument, line)]
    } else if let Some(name) = builtin_name(target, path).filter(|_| !path.exists()) {
        vec![Found::new(argument, name, Ok(Source::Builtin(name.into())))]
    } else if let Some(bot) = (!path.exists())
        .then(|| old_version(target, folder))
        .flatten()
    {
        vec![Found::old_version(argument, bot)]
    } else if path.is_dir() || is_archive(path) {
        bots_in(path, build)
    } else if let Some(source) = source_of(path).filter(|_| build.is_some()) {
        // `--build` also renews a library that is named for itself.
        let built = build.and_then(|build| build(&[&source]).pop());
        let mut found = Found::file(argument, path);
        if let Some(Err(error)) = built {
            found.source = Err(format!("{error:#}"));
        }
        vec![found]
    } else {
        vec![Found::file(argument, path)]
    };
    Ok((found, options))
}

/// The folder beside a library that the library is older than.
fn source_of(library: &Path) -> Option<PathBuf> {
    let newer = is_built(library).then(|| newer_source(library));
    newer.flatten().map(|_| library.with_extension(""))
}

/// A library that is older than its source is not the bot that was meant.
fn ensure_fresh(source: &Source) -> Result<()> {
    if let Some(library) = source.file().filter(|file| is_built(file))
        && let Some(newer) = newer_source(library)
    {
        bail!(printable(&format!(
            "the build of {} is stale: {} is newer; add --build or run `arena build`, or `touch` the library to play it as it is",
            library.display(),
            newer.display()
        )));
    }
    Ok(())
}

/// The name after `builtin:`. A house bot's name may stand alone, unless a bot of the user's own
/// could be meant by it.
fn builtin_name<'a>(target: &'a str, path: &Path) -> Option<&'a str> {
    let is_file = |extension| path.with_extension(extension).exists();
    let stands_alone = arena_house::NAMES.contains(&target) && !is_file(LIBRARY) && !is_file("py");
    target
        .strip_prefix("builtin:")
        .or(stands_alone.then_some(target))
}

fn no_such_file(path: &Path) -> String {
    let completed =
        [LIBRARY, "py", "jar", "txt"].map(|extension| format!("{}.{extension}", path.display()));
    match completed.iter().find(|file| Path::new(file).is_file()) {
        Some(file) => format!("no such file; did you mean {file}?"),
        None if is_python_file(path) => "no such file; check the path".to_owned(),
        None => "no such file; check the path, or make the library with `arena build`".to_owned(),
    }
}

fn file_source(path: &Path) -> Result<Source, String> {
    if let Some(cause) = path.is_file().then(|| why_unplayable(path)).flatten() {
        return Err(cause);
    }
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(no_such_file(path)),
        Err(error) => Err(format!("cannot read it: {error}; check the path")),
        Ok(file) if !file.is_file() => Err("it is not a regular file; name a bot".to_owned()),
        Ok(_) if is_notebook(path) => Err(
            "it is a Jupyter notebook; put it in a folder of its own and name that, or export it as a .py file"
                .to_owned(),
        ),
        Ok(_) => match path::absolute(path) {
            Ok(path) if path.to_str().is_some() && is_jar(&path) => jar_source(&path),
            Ok(path) if path.to_str().is_some() => Ok(Source::of_file(path)),
            _ => Err("its path is not UTF-8; rename it".to_owned()),
        },
    }
}

/// A jar is a program that `java` runs, in the jar's own folder.
fn jar_source(jar: &Path) -> Result<Source, String> {
    let command = format!(
        "java -XX:+UseSerialGC -jar {}",
        shell_word(&jar.to_string_lossy())
    );
    CommandLine::parse(Protocol::Exec, &command, jar.parent().unwrap_or(jar)).map(Source::Command)
}

impl Lineup {
    /// The names that the bots would have in a new run.
    pub fn names(&self) -> Vec<String> {
        let all: Vec<&Bot> = self.bots.iter().collect();
        distinct_names(&all, &self.bots, std::iter::empty())
    }
}

/// A bot that an argument stands for, before its files are read.
struct Found {
    argument: String,
    label: String,
    /// An error gives the cause and the remedy.
    source: Result<Source, String>,
    origin: Option<PathBuf>,
    /// The folder that it was entered as, all of which is its own.
    folder: Option<PathBuf>,
    /// For a bot from a run, whose files are known.
    old_version: Option<Bot>,
}

impl Found {
    fn new(argument: &str, label: &str, source: Result<Source, String>) -> Self {
        Self {
            argument: argument.to_owned(),
            label: label.to_owned(),
            source,
            origin: None,
            folder: None,
            old_version: None,
        }
    }

    fn old_version(argument: &str, bot: Result<Bot, String>) -> Self {
        let label = bot.as_ref().map_or(argument, |bot| &bot.label);
        Self {
            old_version: bot.clone().ok(),
            ..Self::new(argument, label, bot.clone().map(|bot| bot.source))
        }
    }

    /// Reads its files. An error gives the cause and the remedy.
    fn enter(&self, typed_in: &Path, options: &BotOptions, rivals: &Rivals) -> Result<Bot, String> {
        if let Some(mut bot) = self.old_version.clone() {
            if !options.with.is_empty() {
                return Err("an old version has the files that it had; leave out `with=`".into());
            }
            (bot.label, bot.argument) = (self.label.clone(), self.argument.clone());
            bot.options.extend(options.for_bot.clone());
            return Ok(bot);
        }
        let source = self.source.clone()?;
        let with = self.further_paths(&source, typed_in, options, rivals)?;
        let files = FileSet::among(&source, &with, rivals).map_err(|error| match error.kind() {
            io::ErrorKind::Other => error.to_string(),
            _ => format!("cannot read it: {error}; check its permissions"),
        })?;
        Ok(Bot {
            label: self.label.clone(),
            build: files.build(&source),
            entered_files: EnteredFiles(Some(Arc::new(files))),
            source,
            options: options.for_bot.clone(),
            with,
            origin: self.origin.clone(),
            argument: self.argument.clone(),
        })
    }

    fn further_paths(
        &self,
        source: &Source,
        typed_in: &Path,
        options: &BotOptions,
        rivals: &Rivals,
    ) -> Result<Vec<PathBuf>, String> {
        let mut main = source.main_files().into_iter();
        let implied = || main.find(|file| stands_for_folder(file, rivals))?.parent();
        let mut paths = Vec::from_iter(self.folder.as_deref().or_else(implied).map(PathBuf::from));
        let own = source.file().and_then(Path::parent);
        for named in &options.with {
            let places = [typed_in].into_iter().chain(own);
            let mut found = places.map(|at| at.join(named)).filter(|path| path.exists());
            let missing = || format!("`with={named}` names no file or folder; check the path");
            paths.push(found.next().ok_or_else(missing)?);
            paths.extend(found);
        }
        paths.extend(named_by_options(source, options.for_bot.values(), typed_in));
        let mut paths: Vec<PathBuf> = paths.iter().map(|path| resolved(path)).collect();
        paths.dedup();
        match paths.iter().find(|path| path.to_str().is_none()) {
            Some(path) => Err(format!("{} is not UTF-8; rename it", path.display())),
            None => Ok(paths),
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
        let Submission {
            owner, path, files, ..
        } = submission;
        // A learned bot is one file, so a report beside it makes no new build.
        let own = files
            .as_ref()
            .ok()
            .filter(|files| !is_learned(&files.entry));
        let folder = own.map(|files| files.root.clone());
        let entry = files.map(|files| files.entry);
        let source = entry.clone().ok().filter(|entry| entry.is_dir());
        if source.as_ref() == Some(&path) && name_of(&path) == owner && !is_archive(named) {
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
            folder,
            ..Self::new(&shown.to_string_lossy(), &owner, bot)
        };
        (found, source)
    }
}

/// The bots that a folder or a zip stands for, in the order of their paths.
fn bots_in(named: &Path, build: Option<BuildAll>) -> Vec<Found> {
    let mut bots = list(named).unwrap_or_else(|cause| {
        let found = Found::new(&named.to_string_lossy(), &stem_of(named), Err(cause));
        vec![(found, None)]
    });
    bots.sort_by(|(one, _), (other, _)| Path::new(&one.argument).cmp(Path::new(&other.argument)));
    if let Some(build) = build {
        let with_source = bots
            .iter_mut()
            .filter_map(|(bot, source)| Some((bot, source.as_deref()?)));
        let (to_build, sources): (Vec<&mut Found>, Vec<&Path>) = with_source.unzip();
        for ((bot, built), source) in to_build.into_iter().zip(build(&sources)).zip(sources) {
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
