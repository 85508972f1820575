//! Gives every bot of a run a name of its own.

use std::collections::HashSet;
use std::path::Path;

use arena_core::text::{printable, spreadsheet_text};
use arena_os::RealPath;

use crate::Bot;
use crate::options::MAX_NAME_CHARS;

/// The last `depth` folders above the place where a bot was entered.
fn folders(bot: &Bot, depth: usize) -> Vec<String> {
    let folder = bot.place().and_then(Path::parent);
    let folder = folder.map(|folder| folder.real_path().unwrap_or(folder.into()));
    let parts = folder.iter().flat_map(|folder| folder.iter().skip(1));
    let parts: Vec<String> = parts.map(|part| part.to_string_lossy().into()).collect();
    parts[parts.len().saturating_sub(depth)..].to_vec()
}

/// A bot's label, behind as few folders as tell it from its namesakes in other folders.
fn qualified(bot: &Bot, lineup: &[Bot]) -> String {
    const DEEPEST: usize = 32;
    let rivals = lineup
        .iter()
        .filter(|other| other.label == bot.label && other.source.file().is_some());
    let whole = folders(bot, DEEPEST);
    let rivals = rivals
        .map(|other| folders(other, DEEPEST))
        .filter(|other| *other != whole);
    let shared_depth = |other: Vec<String>| {
        let pairs = other.iter().rev().zip(whole.iter().rev());
        pairs.take_while(|(theirs, ours)| theirs == ours).count()
    };
    let depth = rivals
        .map(shared_depth)
        .max()
        .map_or(0, |shared| shared + 1);
    [folders(bot, depth), vec![bot.label.clone()]]
        .concat()
        .join("/")
}

/// Names for `newcomers`, who are among `lineup`, that differ from each other and from `taken`.
/// They are safe to print, and stay text in a spreadsheet.
pub fn distinct_names<'a>(
    newcomers: &[&Bot],
    lineup: &[Bot],
    taken: impl Iterator<Item = &'a str>,
) -> Vec<String> {
    let mut taken: HashSet<String> = taken.map(str::to_owned).collect();
    let name = |bot: &&Bot| {
        let short: String = printable(&qualified(bot, lineup))
            .chars()
            .take(MAX_NAME_CHARS)
            .collect();
        let base = match short.trim_end() {
            "" => "bot".into(),
            short => spreadsheet_text(short),
        };
        let mut name = base.to_string();
        for number in 2.. {
            if taken.insert(name.clone()) {
                break;
            }
            name = format!("{base}#{number}");
        }
        name
    };
    newcomers.iter().map(name).collect()
}
