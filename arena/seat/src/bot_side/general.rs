//! Drives a bot that knows no game by its type: a learned one, or a house bot in a game of the
//! user's own.

use std::path::Path;
use std::time::Duration;

use arena_core::end::{Cause, Fault};
use arena_game_loader::{PythonGame, SearchJob};
use arena_house::{GeneralBot, GeneralTurn};
use arena_learner::{Error, LearnedBot};
use game_api::position::Position;
use games::{Random, Rng};

use super::driver::{Decision, Driver, unfit};
use super::plugin::builtin::refusal;
use crate::wire::Abilities;
use crate::wire::config::{SeatConfig, options};

pub struct GeneralDriver<Bot> {
    bot: Bot,
    start: Position,
    seat: usize,
    move_time: Option<Duration>,
    /// By slot.
    generators: Vec<Rng>,
}

impl<Bot> GeneralDriver<Bot> {
    fn new(bot: Bot, start: Position, config: &SeatConfig, seat: usize) -> Self {
        Self {
            bot,
            start,
            seat,
            move_time: config.limits.move_time,
            generators: Vec::new(),
        }
    }

    fn seed(&mut self, slot: usize, seed: &[u8; 32]) {
        let (rng, count) = (Rng::from_seed(*seed), self.generators.len().max(slot + 1));
        self.generators.resize(count, rng.clone());
        self.generators[slot] = rng;
    }

    #[inline]
    fn ask<T>(
        &mut self,
        slot: usize,
        decision: &Decision,
        question: impl FnOnce(&mut Bot, &GeneralTurn, &mut Rng) -> T,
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
        question(&mut self.bot, &turn, &mut self.generators[slot])
    }
}

impl GeneralDriver<GeneralBot> {
    pub fn load(name: &str, config: &SeatConfig, seat: usize) -> Result<Self, Fault> {
        let bot = GeneralBot::load(name, &options(&config.bot_options)).map_err(refusal)?;
        let start = config.start()?;
        if bot.searches()
            && start
                .downcast()
                .is_some_and(|game: &PythonGame| !game.can_guess())
        {
            return Err(
                unfit("it cannot search a game that has `view` but no `from_view`")
                    .because(Cause::OtherGame),
            );
        }
        Ok(Self::new(bot, start, config, seat))
    }

    /// The bot's search, if it has one, where the game's own process must carry that out.
    fn search_in_python(
        &mut self,
        slot: usize,
        decision: &Decision,
        is_judging: bool,
    ) -> Option<Vec<f64>> {
        self.start.downcast::<PythonGame>()?;
        let seat = self.seat;
        self.ask(slot, decision, |bot, turn, rng| {
            let (budget, exploration) = bot.search_settings(turn, is_judging)?;
            let job = SearchJob {
                seat,
                playouts: budget.nodes,
                seconds: budget.time.map(|time| time.as_secs_f64()),
                exploration,
                seed: rng.bits(32),
                is_judging,
            };
            Some((turn.guess)(rng).downcast::<PythonGame>()?.search(&job))
        })
    }
}

impl Driver for GeneralDriver<GeneralBot> {
    fn start(&mut self, slot: usize, seed: &[u8; 32]) -> Result<(), Fault> {
        self.seed(slot, seed);
        Ok(())
    }

    #[inline]
    fn choose(&mut self, slot: usize, decision: &Decision) -> Result<u32, Fault> {
        if self.bot.searches()
            && let Some(merits) = self.search_in_python(slot, decision, false)
        {
            let best = (0..merits.len()).max_by(|&a, &b| merits[a].total_cmp(&merits[b]));
            return Ok(best.unwrap_or_default() as u32);
        }
        Ok(self.ask(slot, decision, |bot, turn, rng| bot.choose(turn, rng)) as u32)
    }

    fn win_chances(&mut self, slot: usize, decision: &Decision) -> Result<Option<Vec<f64>>, Fault> {
        let in_python = self.search_in_python(slot, decision, true);
        Ok(in_python
            .or_else(|| self.ask(slot, decision, |bot, turn, rng| bot.win_chances(turn, rng))))
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            ignores_views: !self.bot.searches(),
            ..Abilities::MANY_GAMES
        }
    }

    fn end(&mut self, _: usize) -> Result<(), Fault> {
        Ok(())
    }
}

impl GeneralDriver<LearnedBot> {
    pub fn learned(file: &Path, config: &SeatConfig, seat: usize) -> Result<Self, Fault> {
        let start = config.start()?;
        let bot = LearnedBot::load(file, &start, &options(&config.bot_options));
        let bot = bot.map_err(|error| {
            let fault = unfit(error.to_string());
            match error {
                Error::Declined(_) => fault.because(Cause::Declined),
                Error::OtherGame { .. } => fault.because(Cause::OtherGame),
                _ => fault,
            }
        })?;
        Ok(Self::new(bot, start, config, seat))
    }
}

impl Driver for GeneralDriver<LearnedBot> {
    fn start(&mut self, slot: usize, seed: &[u8; 32]) -> Result<(), Fault> {
        self.seed(slot, seed);
        Ok(())
    }

    fn choose(&mut self, slot: usize, decision: &Decision) -> Result<u32, Fault> {
        Ok(self.ask(slot, decision, LearnedBot::choose) as u32)
    }

    fn win_chances(&mut self, slot: usize, decision: &Decision) -> Result<Option<Vec<f64>>, Fault> {
        let seat = self.seat;
        let chances = self.ask(slot, decision, |bot, turn, rng| {
            bot.win_chances(turn, seat, rng)
        });
        Ok(Some(chances))
    }

    fn end(&mut self, _: usize) -> Result<(), Fault> {
        Ok(())
    }
}
