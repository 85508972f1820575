//! Matches the bots that a command names to those that a stored run already knows.

use anyhow::{Result, ensure};
use arena_bots::{Bot, MAX_BOTS, distinct_names};

use crate::{Entrant, Manifest};

/// For each bot, its index among the stored ones, if the run knows this build of it.
fn recognise(stored: &[Entrant], bots: &[Bot]) -> Vec<Option<usize>> {
    let mut known = vec![None; bots.len()];
    // A bot that has moved is still itself, but never at the cost of one that has not.
    for may_have_moved in [false, true] {
        for (index, bot) in bots.iter().enumerate() {
            let is_same = |old: &Bot| {
                (&old.hash, &old.options, &old.label) == (&bot.hash, &bot.options, &bot.label)
                    && (may_have_moved || old.source == bot.source)
            };
            let free = (0..stored.len())
                .find(|&id| is_same(&stored[id].bot) && !known.contains(&Some(id)));
            known[index] = known[index].or(free);
        }
    }
    known
}

/// Enters the bots, retires all others, and gives each bot's index in the run.
pub fn enter(manifest: &mut Manifest, bots: &[Bot]) -> Result<Vec<usize>> {
    let known = recognise(&manifest.bots, bots);
    let newcomers = bots.iter().zip(&known).filter(|(_, id)| id.is_none());
    let newcomers: Vec<&Bot> = newcomers.map(|(bot, _)| bot).collect();
    ensure!(
        manifest.bots.len() + newcomers.len() <= MAX_BOTS,
        "a run takes at most {MAX_BOTS} bots, older builds included; choose another --out"
    );
    let taken = manifest.bots.iter().map(|entrant| &*entrant.name);
    let mut names = distinct_names(&newcomers, bots, taken).into_iter();

    manifest
        .bots
        .iter_mut()
        .for_each(|entrant| entrant.retired = true);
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
    Ok(bots.iter().zip(known).map(enter).collect())
}
