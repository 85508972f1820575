//! A plan that grows a round at a time.

use std::collections::BTreeMap;

use arena_core::plan::Block;

#[derive(Default)]
pub struct GrowingPlan {
    pub blocks: Vec<Block>,
    planned: u64,
    played: u64,
    /// The first deal that no block has used.
    unused_deal: u64,
}

impl GrowingPlan {
    pub fn unused_deal(&self) -> u64 {
        self.unused_deal
    }

    /// Appends a block. `options` is empty, or has an entry for each bot.
    pub fn push(
        &mut self,
        bots: Vec<usize>,
        options: Vec<BTreeMap<String, String>>,
        first_deal: u64,
        games: u64,
    ) {
        let block = Block {
            bots,
            first_id: self.planned,
            games: 0..games,
            first_deal,
            options,
            ..Block::default()
        };
        self.unused_deal = self.unused_deal.max(first_deal + block.deals().end);
        self.planned += games;
        self.blocks.push(block);
    }

    /// Counts a game, and says whether it was the last that is planned.
    pub fn count_game(&mut self) -> bool {
        self.played += 1;
        self.is_played()
    }

    pub fn played(&self) -> u64 {
        self.played
    }

    pub fn is_played(&self) -> bool {
        self.played >= self.planned
    }
}
