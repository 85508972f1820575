//! The referee as a worker sees it, whatever the game, so that the worker is compiled only once.

use anyhow::Result;
use arena_core::end::FaultKind;
use arena_core::for_game;
use arena_core::record::GameRecord;
use arena_run::Manifest;
use games::Game;

use super::queue::DealQueue;
use crate::referee::{Interruption, Participant, Referee};

/// Each method is [`Referee`]'s of the same name.
pub trait AnyReferee {
    fn play(&mut self, places: Vec<Participant>, queue: &mut DealQueue)
    -> Result<(), Interruption>;
    fn clear(&mut self);
    fn started(&self) -> u64;
    fn unfinished(&self) -> Vec<u64>;
    fn forfeit(&mut self, deal: u64, seat: usize, kind: FaultKind) -> &GameRecord;
}

pub fn for_run(manifest: &Manifest) -> Result<Box<dyn AnyReferee>> {
    for_game!(manifest.settings.load_game()?, G => {
        Ok(Box::new(Referee::new(manifest.rules::<G>()?)) as _)
    })
}

impl<G: Game> AnyReferee for Referee<G> {
    fn play(
        &mut self,
        places: Vec<Participant>,
        queue: &mut DealQueue,
    ) -> Result<(), Interruption> {
        Referee::play(self, places, queue.first.rotation, queue)
    }

    fn clear(&mut self) {
        Referee::clear(self);
    }

    fn started(&self) -> u64 {
        Referee::started(self)
    }

    fn unfinished(&self) -> Vec<u64> {
        Referee::unfinished(self).collect()
    }

    fn forfeit(&mut self, deal: u64, seat: usize, kind: FaultKind) -> &GameRecord {
        Referee::forfeit(self, deal, seat, kind)
    }
}
