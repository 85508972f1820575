//! Matches the bots that a command names to those that a stored run already knows.

use std::path::Path;

use anyhow::{Result, ensure};
use arena_entrants::{Bot, MAX_BOTS, distinct_names};

use crate::{Entrant, Manifest};

/// The most builds that one run remembers, the retired ones included.
const MAX_BUILDS: usize = 2000;

/// For each bot, its index among the stored ones, if the run knows this build from this owner.
pub fn recognise(stored: &[Entrant], bots: &[Bot]) -> Vec<Option<usize>> {
    let (mut known, mut is_taken) = (vec![None; bots.len()], vec![false; stored.len()]);
    // A bot that has moved is still itself, but never at the cost of one that has not.
    for may_have_moved in [false, true] {
        for (index, bot) in bots.iter().enumerate() {
            let is_same = |old: &Entrant| {
                old.bot.has_label_of(bot)
                    && (old.bot.has_place_of(bot) || may_have_moved && has_moved(old, bot, bots))
                    && old.bot.is_same_build(bot)
            };
            if known[index].is_none() {
                known[index] = (0..stored.len()).find(|&id| !is_taken[id] && is_same(&stored[id]));
                known[index].inspect(|&id| is_taken[id] = true);
            }
        }
    }
    known
}

/// Whether `bot` is the entrant in a new place, and not the same bytes from another owner.
fn has_moved(entrant: &Entrant, bot: &Bot, lineup: &[Bot]) -> bool {
    let old = &entrant.bot;
    let is_named = |other: &Bot| other.has_label_of(old) && other.has_place_of(old);
    if lineup.iter().any(is_named) {
        return false;
    }
    if old.argument == bot.argument {
        return true;
    }
    let is_named_for_file = |file: &Path| {
        let stem = file.file_stem().and_then(|stem| stem.to_str());
        let short = stem.and_then(|stem| stem.strip_prefix("lib"));
        old.origin.is_none() && [stem, short].contains(&Some(&old.label))
    };
    let file = old.source.file().filter(|file| is_named_for_file(file));
    // The folders in its name say whose it is. So does the folder of every `bot.py`.
    let folders_in_name = entrant.name.split_once(&format!("/{}", old.label));
    let depth = folders_in_name.map_or(0, |(folders, _)| folders.split('/').count());
    let depth = depth.max(usize::from(
        file.is_some() && matches!(&*old.label, "bot" | "agent"),
    ));
    let now = if old.label == bot.label {
        bot.place()
    } else {
        bot.source.file()
    };
    let folders = |place: Option<&Path>| -> Vec<_> {
        let folders = place
            .into_iter()
            .flat_map(|place| place.iter().rev().skip(1));
        folders.take(depth).map(ToOwned::to_owned).collect()
    };
    match (depth, file) {
        (0, Some(file)) => !file.exists(),
        _ => folders(old.place()) == folders(now),
    }
}

/// Enters the bots, retires all others, and gives each bot's index in the run.
pub fn enter(manifest: &mut Manifest, bots: &[Bot]) -> Result<Vec<usize>> {
    let known = recognise(&manifest.bots, bots);
    let newcomers = bots.iter().zip(&known).filter(|(_, id)| id.is_none());
    let newcomers: Vec<&Bot> = newcomers.map(|(bot, _)| bot).collect();
    ensure!(
        bots.len() <= MAX_BOTS,
        "a run takes at most {MAX_BOTS} bots"
    );
    ensure!(
        manifest.bots.len() + newcomers.len() <= MAX_BUILDS,
        "a run remembers at most {MAX_BUILDS} builds, the retired ones included; choose another --out"
    );
    // A newcomer is told apart from those who have left, too.
    let stored = manifest.bots.iter().enumerate();
    let absent = stored.filter(|(id, _)| !known.contains(&Some(*id)));
    let absent = absent.map(|(_, entrant)| &entrant.bot);
    let absent = absent.filter(|bot| bot.origin.is_none());
    let namesakes: Vec<Bot> = bots.iter().chain(absent).cloned().collect();
    let taken = manifest.bots.iter().map(|entrant| &*entrant.name);
    let mut names = distinct_names(&newcomers, &namesakes, taken).into_iter();

    for entrant in &mut manifest.bots {
        entrant.retired = true;
    }
    let first_new = manifest.bots.len();
    let enter = |(bot, id): (&Bot, Option<usize>)| {
        let entrant = |name| Entrant {
            name,
            bot: bot.clone(),
            retired: false,
        };
        match id {
            Some(id) => manifest.bots[id] = entrant(manifest.bots[id].name.clone()),
            None => manifest.bots.extend(names.next().map(entrant)),
        }
        id.unwrap_or(manifest.bots.len() - 1)
    };
    let ids = bots.iter().zip(known).map(enter).collect();
    manifest.name_logs_from(first_new);
    Ok(ids)
}
