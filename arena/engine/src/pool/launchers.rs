//! What starts the processes of each bot in a run.

use std::sync::Arc;

use anyhow::{Context, Result};
use arena_core::plan::Block;
use arena_seat::Launcher;

pub struct Launchers {
    /// By the run's bots. Retired ones have none.
    pub by_bot: Vec<Option<Arc<Launcher>>>,
}

impl Launchers {
    /// A launcher for each of a block's bots, with the options that the block gives it.
    pub fn for_block(&self, block: &Block) -> Result<Vec<Arc<Launcher>>> {
        let launcher = |(index, &bot): (usize, &usize)| {
            let usual = self.by_bot[bot].as_ref();
            let usual = usual.context("a retired bot has games to play")?;
            Ok(match block.options.get(index) {
                Some(options) if !options.is_empty() => {
                    Arc::new(usual.with_options(options.clone()))
                }
                _ => usual.clone(),
            })
        };
        block.bots.iter().enumerate().map(launcher).collect()
    }
}
