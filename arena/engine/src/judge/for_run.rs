//! The luck in games as they are played, for a sequential test or a tuner.

use std::sync::Arc;

use anyhow::Result;
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_run::Manifest;

use super::{About, Judge, one_bot};
use crate::request::{Luck, RunOptions};

impl Luck for Judge {
    fn luck(&self, run: &Manifest, game: &ScheduledGame, record: &GameRecord) -> Result<Vec<f64>> {
        self.session().luck(&run.rules()?, game.deal, record)
    }

    fn estimated_by(&self) -> Option<String> {
        (!self.about.exact).then(|| self.about.name.clone())
    }
}

/// A judge of a run's game, whatever its type.
pub struct RunJudge {
    pub luck: Arc<dyn Luck>,
    pub about: About,
}

impl RunJudge {
    /// `bot` is as the user wrote it. Without one, it is the game's default judge.
    pub fn new(options: &RunOptions, bot: Option<&str>) -> Result<Self> {
        let (settings, bot) = (options.request()?.settings, bot.map(one_bot).transpose()?);

        let judge = Judge::new(&settings.start()?, bot.as_ref(), &options.hosting)?;
        Ok(Self {
            about: judge.about().clone(),
            luck: Arc::new(judge),
        })
    }
}
