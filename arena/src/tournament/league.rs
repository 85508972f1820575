//! Fits a command's bots into a run. A new run, a resumed one and one that grows are all this:
//! keep what has been played, and plan what is wanted and missing.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::schedule::{self, sorted};
use crate::bot::{Bot, MOST_BOTS, distinct_names};
use crate::deal::Deals;
use crate::run::{Entrant, Manifest, Table, split_tables};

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
fn enter(manifest: &mut Manifest, bots: &[Bot]) -> Result<Vec<usize>> {
    let known = recognise(&manifest.bots, bots);
    let newcomers = bots.iter().zip(&known).filter(|(_, id)| id.is_none());
    let newcomers: Vec<&Bot> = newcomers.map(|(bot, _)| bot).collect();
    ensure!(
        manifest.bots.len() + newcomers.len() <= MOST_BOTS,
        "a run takes at most {MOST_BOTS} bots, older builds included; choose another --out"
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

/// Appends a stretch of games, joined to the last one if it goes straight on from it.
fn append(tables: &mut Vec<Table>, bots: Vec<usize>, games: std::ops::Range<u64>) {
    match tables.last_mut() {
        _ if games.is_empty() => {}
        Some(last) if last.bots == bots && last.games.end == games.start => {
            last.games.end = games.end
        }
        last => {
            let first_id = last.map_or(0, |last| last.first_id + last.len());
            tables.push(Table {
                bots,
                first_id,
                games,
            });
        }
    }
}

/// Makes `bots` the run's lineup, after its first `played` games. `gauntlet` is an index into `bots`.
pub fn plan(
    manifest: &mut Manifest,
    bots: &[Bot],
    gauntlet: Option<usize>,
    played: u64,
) -> Result<()> {
    let was_in: Vec<bool> = manifest
        .bots
        .iter()
        .map(|entrant| !entrant.retired)
        .collect();
    let ids = enter(manifest, bots)?;
    let is_newcomer = |id: &usize| !was_in.get(*id).unwrap_or(&false);
    let lineup = sorted(&ids);
    let settings = &manifest.settings;

    if settings.shard.is_some() && !was_in.is_empty() {
        ensure!(
            lineup.len() == was_in.len() && !lineup.iter().any(is_newcomer),
            "a shard's bots cannot change, or it would not merge with the others; choose another --out"
        );
        return Ok(());
    }

    let (mut tables, unplayed) = split_tables(&manifest.tables, played);
    for table in unplayed {
        if table.bots.iter().all(|bot| lineup.contains(bot)) {
            append(&mut tables, table.bots, table.games);
        }
    }
    let planned = tables
        .iter()
        .map(|table| (sorted(&table.bots), table.clone()));
    let planned: HashMap<Vec<usize>, Table> = planned.collect();

    let runner = gauntlet.and_then(|bot| lineup.iter().position(|&id| id == ids[bot]));
    let mut rng = Deals::new(&manifest.seed).schedule();
    for wanted in schedule::tables(lineup.len(), settings.seats, runner, &mut rng) {
        let bots: Vec<usize> = wanted.iter().map(|&index| lineup[index]).collect();
        match planned.get(&sorted(&bots)) {
            Some(table) => append(
                &mut tables,
                table.bots.clone(),
                table.games.end..settings.games,
            ),
            // A larger lineup has other tables, but the older bots have already met.
            None if settings.seats > 2 && !bots.iter().any(is_newcomer) => {}
            None => append(&mut tables, bots, 0..settings.games),
        }
    }

    if let Some(shard) = settings.shard {
        let parts = tables
            .iter()
            .enumerate()
            .map(|(number, table)| shard.part_of(table, number));
        tables = parts.filter(|part| part.len() > 0).collect();
    }
    manifest.tables = tables;
    Ok(())
}
