//! `RUN@NAME`: a bot as it was when it played in a run.

use std::fs;
use std::path::Path;

use arena_core::files::MANIFEST;
use serde::Deserialize;

use crate::Bot;
use crate::files::{name_of, resolved};

const MAX_NAMES_IN_MESSAGE: usize = 20;

/// All that is needed of `run.json`.
#[derive(Deserialize)]
struct Run {
    bots: Vec<Entrant>,
}

#[derive(Deserialize)]
struct Entrant {
    name: String,
    #[serde(flatten)]
    bot: Bot,
}

/// The bot that `target` names, if it is the folder of a run, an `@`, and a name. An error gives the
/// cause and the remedy.
pub fn old_version(target: &str, typed_in: &Path) -> Option<Result<Bot, String>> {
    target.match_indices('@').find_map(|(at, _)| {
        let (run, name) = (typed_in.join(&target[..at]), &target[at + 1..]);
        let run = arena_os::follow_links(&run);
        let json = fs::read(run.join(MANIFEST)).ok()?;
        Some(entrant_of(&resolved(&run), &json, name))
    })
}

fn entrant_of(run: &Path, json: &[u8], name: &str) -> Result<Bot, String> {
    let damaged = |error| format!("cannot use its {MANIFEST}: {error}");
    let Run { bots } = serde_json::from_slice(json).map_err(damaged)?;
    let Some(Entrant { bot: stored, .. }) = bots.iter().find(|it| it.name == name) else {
        let names = bots.iter().take(MAX_NAMES_IN_MESSAGE).map(|it| &*it.name);
        let names = names.collect::<Vec<_>>().join(", ");
        return Err(format!(
            "the run has no bot of that name; there are {names}"
        ));
    };
    let unchanged = stored.as_now().ok().filter(|now| now.is_same_build(stored));
    let bot = unchanged.or_else(|| stored.kept().ok());
    let bot = bot.ok_or("it has changed since that run, and this machine has no copy of it")?;
    Ok(Bot {
        label: format!("{}@{name}", name_of(run)),
        origin: Some(run.join(name)),
        ..bot
    })
}
