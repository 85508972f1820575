//! Has the referee play one game, with an onlooker.

use anyhow::{Context, Result, bail};
use games::Game;

use crate::referee::{Docket, Incident, Pace, Place, Referee, Rules, Step, Thinking};
use crate::run::Entry;
use crate::seat::Chair;

/// A docket of one deal.
struct Single<F> {
    deal: Option<u64>,
    entry: Option<Entry>,
    witness: F,
}

impl<G: Game, F: FnMut(Step<G>)> Docket<G> for Single<F> {
    fn next_deal(&mut self) -> Option<u64> {
        self.deal.take()
    }

    fn finished(&mut self, _: u64, entry: &Entry) {
        self.entry = Some(entry.clone());
    }

    fn is_cancelled(&mut self) -> bool {
        false
    }

    fn witness(&mut self, _: &G, step: Step<G>) {
        (self.witness)(step);
    }
}

/// Plays a deal with a chair for each seat. Gives the result, and the message of any fault.
pub fn play_single<G: Game>(
    rules: &Rules<G>,
    chairs: Vec<Chair>,
    deal: u64,
    rotation: usize,
    witness: impl FnMut(Step<G>),
) -> Result<(Entry, Option<String>)> {
    let mut habits = vec![(Pace::new(Some(1)), Thinking::default()); chairs.len()];
    let seated = chairs.into_iter().zip(&mut habits);
    let places = seated.map(|(chair, (pace, thinking))| Place {
        chair,
        pace,
        thinking,
    });
    let mut docket = Single {
        deal: Some(deal),
        entry: None,
        witness,
    };
    let mut referee = Referee::new(rules.clone());
    match referee.play(places.collect(), rotation, &mut docket) {
        Ok(()) => Ok((docket.entry.context("the game did not end")?, None)),
        Err(Incident::Fault { deal, seat, fault }) => {
            let entry = referee.forfeit(deal, seat, fault.kind).clone();
            Ok((entry, Some(fault.message)))
        }
        Err(_) => bail!("the game was interrupted"),
    }
}
