//! The luck in games as they are played, for a sequential test or a tuner.

use std::sync::Arc;

use anyhow::Result;
use arena_core::for_game;
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_engine::request::{Luck, RunOptions};
use arena_run::Manifest;
use games::Game;

use super::evaluator::{Evaluator, evaluator};
use super::game::luck;

struct EvaluatedLuck<G>(Box<dyn Evaluator<G>>);

impl<G: Game> Luck for EvaluatedLuck<G> {
    fn luck(&self, run: &Manifest, game: &ScheduledGame, record: &GameRecord) -> Result<Vec<f64>> {
        let first = luck(&run.rules()?, game, record, &*self.0, 0)?;
        Ok(vec![first, -first])
    }
}

/// What knows the luck in this run's game. An error says how to get that, if there is a way.
pub fn luck_for(options: &RunOptions) -> Result<Arc<dyn Luck>> {
    fn typed<G: Game>(start: Result<G>) -> Result<Arc<dyn Luck>> {
        Ok(Arc::new(EvaluatedLuck(evaluator(&start?)?)))
    }
    let settings = options.request()?.settings;
    for_game!(&settings.game, G => typed::<G>(settings.start()))
}
