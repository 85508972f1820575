//! Fits a command's bots into a run. A new run, a resumed one and one that grows are all this:
//! keep what has been played, and plan what is wanted and missing.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use arena_bots::Bot;
use arena_core::deal::Deals;
use arena_core::plan::{Block, split_blocks};
use arena_run::{Manifest, enter};

use super::schedule::{self, sorted};

/// Appends a stretch of games, joined to the last one if it goes straight on from it.
fn append(blocks: &mut Vec<Block>, bots: Vec<usize>, games: std::ops::Range<u64>) {
    match blocks.last_mut() {
        _ if games.is_empty() => {}
        Some(last) if last.bots == bots && last.games.end == games.start => {
            last.games.end = games.end
        }
        last => {
            let first_id = last.map_or(0, |last| last.first_id + last.len());
            blocks.push(Block {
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

    let (mut blocks, unplayed) = split_blocks(&manifest.blocks, played);
    for block in unplayed {
        if block.bots.iter().all(|bot| lineup.contains(bot)) {
            append(&mut blocks, block.bots, block.games);
        }
    }
    let planned = blocks
        .iter()
        .map(|block| (sorted(&block.bots), block.clone()));
    let planned: HashMap<Vec<usize>, Block> = planned.collect();

    let runner = gauntlet.and_then(|bot| lineup.iter().position(|&id| id == ids[bot]));
    let mut rng = Deals::new(&manifest.seed).schedule();
    for wanted in schedule::tables(lineup.len(), settings.seats, runner, &mut rng) {
        let bots: Vec<usize> = wanted.iter().map(|&index| lineup[index]).collect();
        match planned.get(&sorted(&bots)) {
            Some(block) => append(
                &mut blocks,
                block.bots.clone(),
                block.games.end..settings.games,
            ),
            // A larger lineup has other tables, but the older bots have already met.
            None if settings.seats > 2 && !bots.iter().any(is_newcomer) => {}
            None => append(&mut blocks, bots, 0..settings.games),
        }
    }

    if let Some(shard) = settings.shard {
        let parts = blocks
            .iter()
            .enumerate()
            .map(|(number, block)| shard.part_of(block, number));
        blocks = parts.filter(|part| !part.is_empty()).collect();
    }
    manifest.blocks = blocks;
    Ok(())
}
