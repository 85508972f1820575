//! What starts the processes of each bot in a run.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};
use arena_bots::Bot;
use arena_core::plan::Block;
use arena_seat::Launcher;

use crate::request::Request;

pub struct Launchers<'a> {
    pub request: &'a Request,
    pub stop: &'a Arc<AtomicBool>,
    /// By the run's bots. Retired ones have none.
    pub by_bot: Vec<Option<(Bot, Arc<Launcher>)>>,
}

impl Launchers<'_> {
    /// A launcher for each of a block's bots, with the options that the block gives it.
    pub fn for_block(&self, block: &Block) -> Result<Vec<Arc<Launcher>>> {
        let launcher = |(index, &bot): (usize, &usize)| {
            let (bot, usual) = self.by_bot[bot]
                .as_ref()
                .context("a retired bot has games to play")?;
            let Some(options) = block
                .options
                .get(index)
                .filter(|options| !options.is_empty())
            else {
                return Ok(usual.clone());
            };
            let mut bot = bot.clone();
            bot.options.extend(options.clone());
            let mut launcher = self.request.launcher(&bot, self.stop)?;
            (launcher.log, launcher.pin_to_core) = (usual.log.clone(), usual.pin_to_core);
            Ok(Arc::new(launcher))
        };
        block.bots.iter().enumerate().map(launcher).collect()
    }
}
