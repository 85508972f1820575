//! The commands of `exec:`, `qtp:` and `gtp:` bots, and the files that they name.

use std::fs::File;
use std::io::Read;
use std::path::{self, Path, PathBuf};

use arena_os::{Interpreter, find_program, is_executable, is_on_path, split_words};
use serde::{Deserialize, Serialize};

use crate::files::{has_extension, name_of, stem_of};
use crate::options::split;

/// Programs that run a bot and are no part of it, without the version in their names.
const INTERPRETERS: [&str; 22] = [
    "Rscript", "bash", "bun", "dash", "deno", "dotnet", "env", "java", "julia", "lua", "luajit",
    "mono", "node", "nodejs", "perl", "php", "pypy", "python", "ruby", "sh", "uv", "zsh",
];
/// An installed program that is given such a file is an interpreter too.
const SCRIPTS: &[&str] = &[
    "awk", "clj", "dll", "exs", "hs", "jar", "jl", "js", "kts", "lisp", "lua", "m", "mjs", "ml",
    "php", "pl", "py", "r", "rb", "rkt", "scm", "sh", "tcl", "ts", "wasm",
];

/// What a program speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Protocol {
    Exec,
    Qtp,
    Gtp,
}

/// A command with all that is needed to run it again from anywhere. Paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandLine {
    #[serde(rename = "kind")]
    pub protocol: Protocol,
    /// The file that the bot is known by: the script that an interpreter is given, or the program.
    pub path: PathBuf,
    pub program: PathBuf,
    pub arguments: Vec<String>,
    /// The files and folders that the arguments named when the bot was entered.
    pub named: Vec<PathBuf>,
    pub working_folder: PathBuf,
}

impl CommandLine {
    /// Splits the words as a shell in `folder` would, but expands nothing. An error gives the cause
    /// and the remedy.
    pub fn parse(protocol: Protocol, text: &str, folder: &Path) -> Result<Self, String> {
        let words = split_words(text).ok_or("a quote in its command is not closed")?;
        let (first, arguments) = (words.split_first()).ok_or("write a command after the colon")?;
        let start = if first.contains(path::is_separator) {
            folder
        } else {
            Path::new("")
        };
        let program = find_program(&start.join(first))?;
        let working_folder = path::absolute(folder.join(".")).map_err(|error| error.to_string())?;
        let named = arguments.iter().flat_map(|word| named_paths(word, folder));
        let named: Vec<_> = named.collect();
        let paths = || named.iter().chain([&program, &working_folder]);
        if let Some(path) = paths().find(|path| path.to_str().is_none()) {
            return Err(format!("{} is not UTF-8; rename it", path.display()));
        }
        let mut line = Self {
            protocol,
            path: program.clone(),
            program,
            arguments: arguments.to_vec(),
            named,
            working_folder,
        };
        let script = line.files().nth(1).filter(|_| line.is_installed());
        line.path = script.unwrap_or(&line.program).to_owned();
        Ok(line)
    }

    /// The program, and the files among its arguments.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let named = self.named.iter().filter(|path| !path.is_dir());
        [&self.program].into_iter().chain(named).map(|path| &**path)
    }

    /// Whether the program is a tool, such as an interpreter, rather than the bot's own work.
    pub fn is_installed(&self) -> bool {
        is_on_path(&self.program) || is_python(&self.program) || self.is_arena()
    }

    /// Whether the command is `arena qtp`.
    pub fn is_arena(&self) -> bool {
        name_of(&self.program).starts_with("arena")
            && self.arguments.first().is_some_and(|first| first == "qtp")
    }

    /// Whether the program only runs the bot, so that an upgrade of it makes no new build.
    pub fn is_interpreter(&self) -> bool {
        let name = stem_of(&self.program);
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
        let has_script = || (self.files().nth(1)).is_some_and(|it| has_extension(it, SCRIPTS));
        INTERPRETERS.contains(&name) || self.is_installed() && (name == "arena" || has_script())
    }

    /// What follows this flag, if the command runs Python.
    pub(crate) fn python_flag(&self, flag: &str) -> Option<&str> {
        let mut words = self.arguments.iter().map(Path::new);
        let runs_python = is_python(&self.program) || words.any(is_python);
        let mut words = self.arguments.iter().skip_while(|word| *word != flag);
        words.nth(1).filter(|_| runs_python).map(String::as_str)
    }

    /// Whether the file is a script that Python runs, whatever its name.
    pub(crate) fn is_python_script(&self, file: &Path) -> bool {
        let first_line = script_interpreter(file).unwrap_or_default();
        first_line.iter().any(|word| is_python(word.as_ref()))
            || is_python(&self.program) && file.extension().is_none()
    }

    /// The files and folders that a part of an argument names, as in `-cp a.jar:b.jar` and
    /// `net.so:weights=w.txt`, and the libraries of a program that came with a `bin` and a `lib`.
    pub(crate) fn further_paths(&self) -> Vec<PathBuf> {
        let words = self
            .arguments
            .iter()
            .filter(|it| it.contains([':', ';', ',']));
        let parts = words.flat_map(|word| word.split([':', ';', ',', '=']).skip(1));
        let parts = parts.filter(|part| !part.trim_matches(path::is_separator).is_empty());
        let parts = parts.filter(|part| part.parse::<f64>().is_err());
        let mut paths: Vec<_> = parts.map(|part| self.working_folder.join(part)).collect();
        let bin = self.program.parent().filter(|it| it.ends_with("bin"));
        if let Some(bin) = bin.filter(|_| !self.is_installed() && !self.is_interpreter()) {
            paths.extend(["lib", "lib64", "libexec"].map(|part| bin.with_file_name(part)));
        }
        paths.retain(|path| path.exists());
        paths
    }

    /// Whether the program is itself a Python on PATH, and so may be a shim.
    pub fn is_python(&self) -> bool {
        is_python(&self.program) && is_on_path(&self.program)
    }

    /// The programs that the `#!` line names, if the program is a script.
    pub fn script_runners(&self) -> Vec<PathBuf> {
        let words = script_interpreter(&self.program).unwrap_or_default();
        let found = words.iter().flat_map(|word| find_program(Path::new(word)));
        found.filter(|path| is_executable(path)).collect()
    }

    /// The Python that the command runs, or may run if it holds a script. Finding one runs it
    /// outside the sandbox, so this looks only on PATH, never where a bot's author points.
    pub fn python(&self) -> Option<Interpreter> {
        if self.is_python() {
            return Interpreter::find(&self.program).ok();
        }
        let first_line = script_interpreter(&self.program).unwrap_or_default();
        let mut words = first_line.iter().chain(&self.arguments);
        if let Some(name) =
            words.find(|word| !word.contains(path::is_separator) && is_python(Path::new(word)))
        {
            return Interpreter::find(Path::new(name)).ok();
        }
        let is_script = |file: &Path| {
            let is_marked = file.extension().is_some_and(|e| e == "py" || e == "sh");
            is_marked || script_interpreter(file).is_some()
        };
        let may_run_python = !is_python(&self.program) && self.files().any(is_script);
        may_run_python.then(Interpreter::for_bots)?.ok()
    }
}

/// The words of a script's `#!` line.
fn script_interpreter(file: &Path) -> Option<Vec<String>> {
    let mut start = [0; 256];
    let count = File::open(file).ok()?.read(&mut start).ok()?;
    let text = String::from_utf8_lossy(start[..count].strip_prefix(b"#!")?);
    let words = text.lines().next()?.split_whitespace();
    Some(words.map(str::to_owned).collect())
}

fn is_python(program: &Path) -> bool {
    let name = match has_extension(program, &["exe"]) {
        true => stem_of(program),
        false => name_of(program),
    };
    let version = name.strip_prefix("python").or((name == "py").then_some(""));
    version.is_some_and(|version| version.chars().all(|c| c.is_ascii_digit() || c == '.'))
}

/// What an argument names, or else the files among its words, as in `sh -c './bot --fast'`.
fn named_paths(argument: &str, folder: &Path) -> Vec<PathBuf> {
    if let Some(path) = named_path(argument, folder) {
        return vec![path];
    }
    let words = split_words(argument).unwrap_or_default();
    let paths = words.iter().filter_map(|word| named_path(word, folder));
    paths.filter(|path| path.is_file()).collect()
}

/// What `PATH`, `--flag=PATH` or `PATH:options` names, if it is a plain file or a folder.
fn named_path(word: &str, folder: &Path) -> Option<PathBuf> {
    let value = word.split_once('=').map(|(_, value)| value);
    let candidates = [split(word, folder).0].into_iter().chain(value);
    let mut candidates = candidates
        .filter(|it| !it.is_empty())
        .map(|it| folder.join(it));
    path::absolute(candidates.find(|path| path.is_file() || path.is_dir())?).ok()
}

/// A command's protocol, text and options. An engine takes no option but
/// its name, so in `qtp:arena qtp negamax.so:depth=2` the depth stays with the command.
pub(super) fn split_command(argument: &str) -> Option<(Protocol, &str, &str)> {
    let (protocol, text) = match argument.split_once(':')? {
        ("exec", text) => (Protocol::Exec, text),
        ("qtp", text) => (Protocol::Qtp, text),
        ("gtp", text) => (Protocol::Gtp, text),
        _ => return None,
    };
    let is_option = |pair: &str| {
        let is_key = |key: &str| match protocol {
            Protocol::Exec => key.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)),
            Protocol::Qtp | Protocol::Gtp => key == "name",
        };
        let is_value = |value: &str| !value.contains([' ', '\'', '"']);
        (pair.split_once('=')).is_some_and(|(key, value)| is_key(key) && is_value(value))
    };
    let parts = text.rsplit_once(':');
    let parts = parts.filter(|(_, options)| options.split(',').all(is_option));
    let (command, options) = parts.unwrap_or((text, ""));
    Some((protocol, command, options))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_follow_the_last_colon_unless_they_are_the_commands_own() {
        for (argument, command, options) in [
            ("exec:./bot -v:name=x,depth=2", "./bot -v", "name=x,depth=2"),
            ("exec:./bot 'a:b=c'", "./bot 'a:b=c'", ""),
            ("exec:java -cp a:b Bot", "java -cp a:b Bot", ""),
            ("qtp:arena qtp n.so:depth=2", "arena qtp n.so:depth=2", ""),
            ("qtp:e n.so:depth=2:name=x", "e n.so:depth=2", "name=x"),
        ] {
            let (_, found_command, found_options) = split_command(argument).unwrap();
            assert_eq!((found_command, found_options), (command, options));
        }
    }
}
