//! The `:KEY=VALUE,...` that may follow a bot on a command line.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use arena_core::limits::Limits;
use games::Options;

pub const MAX_NAME_CHARS: usize = 64;
const MAX_OPTIONS: usize = 64;
/// Of all one bot's options together, in bytes.
const MAX_OPTION_BYTES: usize = 4096;

/// The bot and its options. What names an existing file is that file, colons and all. Paths
/// start from `folder`.
pub fn split<'a>(argument: &'a str, folder: &Path) -> (&'a str, &'a str) {
    let has_drive = matches!(argument.as_bytes(), [_, b':', b'\\' | b'/', ..]);
    let skipped = usize::from(has_drive || argument.starts_with("builtin:"));
    let colons = || argument.match_indices(':').skip(skipped).map(|(at, _)| at);
    let ends = colons().chain([argument.len()]);
    let existing = ends
        .filter(|&at| at > 0 && folder.join(&argument[..at]).exists())
        .last();
    let before_options = || colons().find(|&at| argument[at..].contains('='));
    let at = existing.or_else(before_options).unwrap_or(argument.len());
    (&argument[..at], argument.get(at + 1..).unwrap_or_default())
}

pub struct BotOptions {
    pub name: Option<String>,
    /// The values of `with=`, which may be given more than once.
    pub with: Vec<String>,
    pub for_bot: BTreeMap<String, String>,
}

impl BotOptions {
    pub fn parse(text: &str) -> Result<Self> {
        ensure!(
            text.len() <= MAX_OPTION_BYTES,
            "a bot's options take at most {MAX_OPTION_BYTES} bytes"
        );
        let pairs = text.split(',').filter(|pair| !pair.is_empty());
        let with = pairs.clone().filter_map(|pair| pair.split_once('='));
        let with = with.filter(|(key, _)| key.trim() == "with");
        let with: Vec<String> = with.map(|(_, path)| path.trim().to_owned()).collect();
        ensure!(
            with.iter().all(|path| !path.is_empty()),
            "write a file or a folder after `with=`"
        );
        let options = Options::parse(pairs)?;
        let owned = options.iter().map(|(k, v)| (k.to_owned(), v.to_owned()));
        let mut for_bot: BTreeMap<_, _> = owned.collect();
        ensure!(
            for_bot.len() <= MAX_OPTIONS,
            "a bot takes at most {MAX_OPTIONS} options"
        );
        for_bot.remove("with");
        // A bot's own clocks stay among its options, as they make it another entrant.
        for (key, value) in &for_bot {
            let taken = Limits::default().take_option(key, value);
            taken.map_err(|rule| anyhow!("`{key}` is this bot's clock: {rule}"))?;
        }
        let name = for_bot.remove("name");
        let fits = |name: &String| (1..=MAX_NAME_CHARS).contains(&name.chars().count());
        ensure!(
            name.as_ref().is_none_or(fits),
            "a name has 1 to {MAX_NAME_CHARS} characters"
        );
        Ok(Self {
            name,
            with,
            for_bot,
        })
    }
}
