//! Builds a folder of C and C++ with the system's compilers.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use arena_os::{C_COMPILERS, COMPILER_FLAGS, LIBRARY, LINKER_FLAGS, split_words};
use bot_api::abi::ENTRY_POINT;

use super::{DOES_NOT_COMPILE, Profile};
use crate::files::{entries, has_extension};
use crate::sdk;

/// A language's files, and the variables that name its compiler and flags.
struct Compiler {
    extensions: &'static [&'static str],
    variable: &'static str,
    default: &'static str,
    flags: &'static str,
}

const C: Compiler = Compiler {
    extensions: &["c"],
    variable: "CC",
    default: C_COMPILERS[0],
    flags: "CFLAGS",
};
const CPP: Compiler = Compiler {
    extensions: &["cpp", "cc", "cxx"],
    variable: "CXX",
    default: C_COMPILERS[1],
    flags: "CXXFLAGS",
};
const HEADERS: &[&str] = &["h", "hpp"];

/// The files directly in a bot's folder or in its `src`.
fn files(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut files = [entries(folder), entries(&folder.join("src"))].concat();
    files.retain(|path| has_extension(path, extensions) && path.is_file());
    files
}

/// Whether the folder's C is written for the arena, unlike that of a QTP engine, say.
pub fn is_bot(folder: &Path) -> bool {
    let names_the_abi = |file: &PathBuf| {
        let bytes = fs::read(file).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        text.contains(ENTRY_POINT) || text.contains("ARENA_EXPORT")
    };
    let sources = files(folder, &[C.extensions, CPP.extensions].concat());
    !sources.is_empty()
        && sources
            .iter()
            .chain(&files(folder, HEADERS))
            .any(names_the_abi)
}

/// The content of the folder's library.
pub fn build(folder: &Path, profile: Profile) -> Result<Vec<u8>> {
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let scratch = std::path::absolute(scratch.path())?;
    fs::write(scratch.join(sdk::HEADER_NAME), sdk::HEADER)?;

    let (mut objects, mut linker) = (Vec::new(), &C);
    for compiler in [&C, &CPP] {
        for source in files(folder, compiler.extensions) {
            let object = scratch.join(format!("{}.o", objects.len()));
            // A path within the folder gives the same library wherever the folder is.
            let source = Path::new(".").join(source.strip_prefix(folder)?);
            let mut compile = compiler.command(folder)?;
            if profile == Profile::Debugger {
                compile.args(["-g", "-O0"]);
            }
            // The bot's own copy of the header comes before ours.
            compile.args(["-I.", "-I"]).arg(&scratch);
            compiler.run(compile.arg("-c").arg(source).arg("-o").arg(&object))?;
            objects.push(object);
            linker = compiler;
        }
    }

    let library = scratch.join("bot").with_extension(LIBRARY);
    let mut link = linker.command(folder)?;
    link.args(["-shared", "-o"]).arg(&library).args(objects);
    link.args(LINKER_FLAGS);
    linker.run(link.args(words("LDFLAGS")?).arg("-lm"))?;
    fs::read(library).context("the compiler wrote no library")
}

impl Compiler {
    fn command(&self, folder: &Path) -> Result<Command> {
        let mut named = words(self.variable)?.into_iter();
        let mut command = Command::new(named.next().unwrap_or(self.default.to_owned()));
        command
            .args(named)
            .args(["-O2", "-Wall", "-pthread"])
            .args(COMPILER_FLAGS);
        command.args(words(self.flags)?);
        command.current_dir(folder).stdout(io::stderr());
        Ok(command)
    }

    fn run(&self, command: &mut Command) -> Result<()> {
        let status = command.status().with_context(|| {
            let (program, variable) = (command.get_program().display(), self.variable);
            format!("cannot run {program}; install a compiler, or name one in {variable}")
        })?;
        ensure!(status.success(), DOES_NOT_COMPILE);
        Ok(())
    }
}

/// The words of an environment variable, split as a shell would.
fn words(variable: &str) -> Result<Vec<String>> {
    split_words(&env::var(variable).unwrap_or_default())
        .with_context(|| format!("a quote in {variable} is not closed"))
}
