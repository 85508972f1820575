//! Drives a house bot in a game of the user's own.

use std::time::Duration;

use arena_core::end::Fault;
use arena_house::{GeneralBot, GeneralTurn};
use game_api::position::Position;
use games::Rng;

use super::driver::{Decision, Driver};
use super::plugin::builtin::refusal;
use crate::wire::config::{SeatConfig, options};

pub struct GeneralDriver {
    bot: GeneralBot,
    start: Position,
    seat: usize,
    move_time: Option<Duration>,
    /// By slot.
    generators: Vec<Rng>,
}

impl GeneralDriver {
    pub fn load(name: &str, config: &SeatConfig, seat: usize) -> Result<Self, Fault> {
        Ok(Self {
            bot: GeneralBot::load(name, &options(&config.bot_options)).map_err(refusal)?,
            start: config.start()?,
            seat,
            move_time: config.limits.move_time,
            generators: Vec::new(),
        })
    }

    #[inline]
    fn ask<T>(
        &mut self,
        slot: usize,
        decision: &Decision,
        question: impl FnOnce(&GeneralBot, &GeneralTurn, &mut Rng) -> T,
    ) -> T {
        let ([view, moves, history], start) = (decision.packed(), &self.start);
        let index_of = |chosen| {
            start
                .unpack(moves)
                .iter()
                .position(|&legal| legal == chosen)
        };
        let time_left = Duration::from_nanos(decision.time_left());
        let turn = GeneralTurn {
            move_count: decision.choice().move_count(),
            index_of: &|chosen| index_of(chosen).unwrap_or(usize::MAX),
            guess: &|rng| start.guess(view, self.seat, &start.unpack(history), rng),
            clocks: [self.move_time, (!time_left.is_zero()).then_some(time_left)],
        };
        question(&self.bot, &turn, &mut self.generators[slot])
    }
}

impl Driver for GeneralDriver {
    fn start(&mut self, slot: usize, seed: &[u8; 32]) -> Result<(), Fault> {
        let (rng, count) = (Rng::from_seed(*seed), self.generators.len().max(slot + 1));
        self.generators.resize(count, rng.clone());
        self.generators[slot] = rng;
        Ok(())
    }

    #[inline]
    fn choose(&mut self, slot: usize, decision: &Decision) -> Result<u32, Fault> {
        Ok(self.ask(slot, decision, GeneralBot::choose) as u32)
    }

    fn win_chances(&mut self, slot: usize, decision: &Decision) -> Result<Option<Vec<f64>>, Fault> {
        Ok(self.ask(slot, decision, GeneralBot::win_chances))
    }

    fn end(&mut self, _: usize) -> Result<(), Fault> {
        Ok(())
    }
}
