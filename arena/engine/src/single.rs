//! Has the referee play one game, with an onlooker.

use anyhow::{Context, Result, bail};
use arena_core::limits::ThinkTime;
use arena_core::openings::Openings;
use arena_core::record::GameRecord;
use arena_core::rules::{Rules, Step};
use arena_seat::LoadedBot;
use game_api::position::Move;

use crate::referee::{self, BatchSize, GameQueue, Interruption, Onlooker, Participant};

/// A queue of one deal.
struct Single<'a> {
    deal: Option<u64>,
    record: Option<GameRecord>,
    on_step: &'a mut dyn FnMut(Step),
}

impl GameQueue for Single<'_> {
    fn next_deal(&mut self) -> Option<u64> {
        self.deal.take()
    }

    fn finished(&mut self, _: u64, record: &GameRecord) {
        self.record = Some(record.clone());
    }

    fn is_cancelled(&mut self) -> bool {
        false
    }

    fn onlooker(&mut self) -> Onlooker<'_> {
        Some(self.on_step)
    }
}

/// Plays a deal with a bot for each seat. Gives the result, and the message of any fault.
///
/// `opening` replaces the random opening. It holds the moves of the first `rules.opening_moves`
/// turns of some game on this deal.
pub fn play_single(
    rules: &Rules,
    loaded_bots: Vec<LoadedBot>,
    deal: u64,
    rotation: usize,
    opening: Option<&[Move]>,
    mut on_step: impl FnMut(Step),
) -> Result<(GameRecord, Option<String>)> {
    let mut counters = vec![(BatchSize::new(Some(1)), ThinkTime::default()); loaded_bots.len()];
    let seated = loaded_bots.into_iter().zip(&mut counters);
    let places = seated.map(|(loaded_bot, (batch_size, thinking))| Participant {
        loaded_bot,
        batch_size,
        thinking,
    });
    let mut queue = Single {
        deal: Some(deal),
        record: None,
        on_step: &mut on_step,
    };
    let mut rules = rules.of_deal(deal).into_owned();
    if let Some(opening) = opening {
        (rules.openings, rules.given) = (Openings::Any, opening.to_vec());
    }
    let mut referee = referee::for_rules(&rules);
    match referee.play(places.collect(), rotation, &mut queue) {
        Ok(()) => Ok((queue.record.context("the game did not end")?, None)),
        Err(Interruption::Fault {
            deal, seat, fault, ..
        }) => {
            let record = referee.forfeit(deal, seat, fault.kind).clone();
            Ok((record, Some(fault.message)))
        }
        Err(_) => bail!("the game was interrupted"),
    }
}
