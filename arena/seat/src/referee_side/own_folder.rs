//! Moves a command to the bot's own folder, where a program that opens `weights.bin` finds it.

use std::path::Path;

use arena_entrants::{CommandLine, Source};

/// The same command, to be run in the folder of the bot's file. `None` if it is already there.
pub fn in_own_folder(source: &Source) -> Option<Source> {
    let Source::Command(line) = source else {
        return None;
    };
    let folder = if line.path == line.program && line.is_installed() {
        // Such as `java -cp team Bot`.
        line.named.iter().find(|path| path.is_dir())?
    } else {
        line.path.parent()?
    };
    let arguments = line.arguments.iter();
    (folder != line.working_folder).then(|| {
        Source::Command(CommandLine {
            arguments: arguments.map(|word| with_full_path(word, line)).collect(),
            working_folder: folder.to_owned(),
            ..line.clone()
        })
    })
}

/// An argument such as `team/bot.py` or `--book=team/book`, as it must be written from any folder.
fn with_full_path(argument: &str, line: &CommandLine) -> String {
    let full = |path: &str| {
        let full = line.working_folder.join(Path::new(path));
        (!path.is_empty() && line.named.contains(&full)).then(|| full.display().to_string())
    };
    let with_flag = || {
        let (flag, path) = argument.split_once('=')?;
        Some(format!("{flag}={}", full(path)?))
    };
    full(argument)
        .or_else(with_flag)
        .unwrap_or(argument.to_owned())
}
