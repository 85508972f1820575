//! The round robin, and the gauntlets and shards that are parts of one.
//!
//! A new run, a resumed one and one that grows are planned alike: keep what has been played, and add
//! what is wanted and missing.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, ensure};
use arena_core::deal::Deals;
use arena_core::plan::{Block, split_blocks};
use arena_run::{Manifest, Run};

use super::schedule::{self, sorted};
use super::{Entries, Format};

#[derive(Default)]
pub struct RoundRobin {
    /// The numbers of the bots that play, in order.
    lineup: Vec<usize>,
    /// Indices into `lineup`.
    gauntlet: Vec<usize>,
    /// Of the tables that are new: a report may have given away the deals before it.
    first_deal: u64,
}

impl Format for RoundRobin {
    fn start(&mut self, run: &Run, entries: &Entries) -> Result<()> {
        ensure!(
            run.manifest.settings.shard.is_none() || !entries.have_changed,
            "a shard's bots cannot change, or it would not merge with the others; choose another --out"
        );
        self.first_deal = run.first_unshown_deal()?;
        self.lineup = sorted(entries.ids);
        let place = |&bot: &usize| self.lineup.binary_search(&entries.ids[bot]);
        self.gauntlet = entries.gauntlet.iter().flat_map(place).collect();
        Ok(())
    }

    fn plan(&self, run: &Manifest, played: u64) -> Vec<Block> {
        let Some(shard) = run.settings.shard else {
            return self.whole_plan(run, played);
        };
        if !run.blocks.is_empty() {
            return run.blocks.clone();
        }
        let whole = self.whole_plan(run, 0);
        let parts = whole
            .iter()
            .enumerate()
            .map(|(number, block)| shard.part_of(block, number));
        parts.filter(|part| !part.is_empty()).collect()
    }
}

impl RoundRobin {
    fn whole_plan(&self, run: &Manifest, played: u64) -> Vec<Block> {
        let (settings, games) = (&run.settings, run.settings.games);
        let (mut blocks, unplayed) = split_blocks(&run.blocks, played);
        for block in unplayed
            .into_iter()
            .filter(|block| self.has_all(&block.bots))
        {
            append(&mut blocks, block);
        }
        let (covered, mut spare_games) = (self.covered_pairs(run, &blocks), SpareGames::new(run));
        let mut latest: BTreeMap<Vec<usize>, Block> = blocks
            .iter()
            .map(|block| (sorted(&block.bots), block.clone()))
            .collect();
        let rest_of = |block: Block| Block {
            games: block.games.end..games,
            ..block
        };

        for bots in self.tables(run) {
            if let Some(block) = latest.remove(&sorted(&bots)) {
                append(&mut blocks, rest_of(block));
            } else if !pairs(&bots).all(|pair| covered.contains(&pair)) {
                let mut block = Block {
                    bots,
                    games: 0..games,
                    first_deal: self.first_deal,
                    reorders: settings.balances_seats && settings.seats > 2,
                    gauntlet: !self.gauntlet.is_empty() && settings.seats > 2,
                    ..Block::default()
                };
                if settings.balances_seats {
                    spare_games.spread(&mut block);
                }
                append(&mut blocks, block);
            }
        }
        // The tables of an earlier, smaller lineup are still part of the round robin.
        for block in latest.into_values() {
            if self.gauntlet.is_empty() && self.has_all(&block.bots) {
                append(&mut blocks, rest_of(block));
            }
        }
        blocks
    }

    fn has_all(&self, bots: &[usize]) -> bool {
        bots.iter()
            .all(|bot| self.lineup.binary_search(bot).is_ok())
    }

    /// The tables that this lineup needs, each once.
    fn tables(&self, run: &Manifest) -> Vec<Vec<usize>> {
        let mut rng = Deals::new(&run.seed).schedule();
        let mut tables =
            |gauntlet| schedule::tables(self.lineup.len(), run.settings.seats, gauntlet, &mut rng);
        let mut all = if self.gauntlet.is_empty() {
            tables(None)
        } else {
            self.gauntlet
                .iter()
                .flat_map(|&bot| tables(Some(bot)))
                .collect()
        };
        let mut seen = HashSet::new();
        all.retain(|table| seen.insert(sorted(table)));
        all.iter_mut()
            .flatten()
            .for_each(|bot| *bot = self.lineup[*bot]);
        all
    }

    /// The pairs that a round robin has already brought together, if not every possible table is
    /// played. A larger lineup draws other tables, and those of its older bots alone are not needed.
    fn covered_pairs(&self, run: &Manifest, blocks: &[Block]) -> HashSet<[usize; 2]> {
        // A bot that is at every table has played a gauntlet, whether or not the tables say so.
        let is_at_all = |bot: &usize| blocks.iter().all(|block| block.bots.contains(bot));
        let was_gauntlet = blocks.len() > 1 && blocks[0].bots.iter().any(is_at_all);
        if was_gauntlet || schedule::plays_every_table(self.lineup.len(), run.settings.seats) {
            return HashSet::new();
        }
        let blocks = blocks.iter().filter(|block| !block.gauntlet);
        blocks.flat_map(|block| pairs(&block.bots)).collect()
    }
}

fn pairs(bots: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    bots.iter()
        .flat_map(move |&a| bots.iter().filter(move |&&b| a < b).map(move |&b| [a, b]))
}

/// Gives a block the next ids, and joins it to the last one if it goes straight on from that.
fn append(blocks: &mut Vec<Block>, block: Block) {
    match blocks.last_mut() {
        _ if block.is_empty() => {}
        Some(last) if last.bots == block.bots && last.games.end == block.games.start => {
            last.games.end = block.games.end
        }
        last => {
            let first_id = last.map_or(0, |last| last.first_id + last.len());
            blocks.push(Block { first_id, ..block });
        }
    }
}

/// Shares out the seats of the games that are left over, when `--games` is no multiple of the seats.
struct SpareGames {
    /// How often each bot has had each seat in such a game.
    counts: Vec<Vec<u32>>,
}

impl SpareGames {
    fn new(run: &Manifest) -> Self {
        Self {
            counts: vec![vec![0; run.settings.seats]; run.bots.len()],
        }
    }

    /// Rotates a new block's bots, so that they get the seats that they have had least.
    fn spread(&mut self, block: &mut Block) {
        if let [a, b] = block.bots[..] {
            // This gives every bot half of its first seats, give or take one.
            if (a + b) % 2 == 0 && block.len() % 2 == 1 {
                block.bots.reverse();
            }
            return;
        }
        let seats = block.bots.len();
        let spare = block.len() - block.len() % seats as u64..block.len();
        let seatings: Vec<(usize, usize)> = spare
            .flat_map(|game| block.seating(game).enumerate())
            .collect();
        let cost = |&turn: &usize| {
            let had = |&(seat, index): &(usize, usize)| {
                self.counts[block.bots[(index + turn) % seats]][seat]
            };
            seatings.iter().map(had).sum::<u32>()
        };
        let turn = (0..seats).min_by_key(cost).unwrap_or(0);
        block.bots.rotate_left(turn);
        for (seat, index) in seatings {
            self.counts[block.bots[index]][seat] += 1;
        }
    }
}
