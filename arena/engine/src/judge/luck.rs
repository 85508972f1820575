//! What a game's rolls and draws added to each seat's chance to win.
//!
//! The luck of a roll is the value of the result that came, less the mean value of all the results
//! that might have come. Its mean is zero however wrong the values are, as long as they do not
//! depend on which result came.

use anyhow::Result;
use arena_core::record::GameRecord;
use arena_core::rules::{Rules, Step};
use game_api::position::Position;
use games::{Chance, Phase, Rng};

use super::session::{Purpose, Session, Timeline};
use super::{LuckSource, playouts};

/// How many passes and further rolls are followed in search of a position that the judge can value.
/// That is enough for a pass and the other seat's roll.
const MAX_DEPTH: u32 = 2;

impl Session<'_> {
    /// Each seat's luck in a recorded game. The seats' luck adds up to zero.
    pub fn luck(&mut self, rules: &Rules, deal: u64, record: &GameRecord) -> Result<Vec<f64>> {
        if self.solution().is_some() {
            return Ok(self.assess(rules, deal, record, &[f64::INFINITY; 2])?.luck);
        }
        self.estimate_luck(rules, deal, &Timeline::of(rules, deal, record)?)
    }

    pub(super) fn estimate_luck(
        &mut self,
        rules: &Rules,
        deal: u64,
        timeline: &Timeline,
    ) -> Result<Vec<f64>> {
        match self.judge.about.luck {
            LuckSource::None => Ok(vec![0.0; rules.start.seats()]),
            LuckSource::Playouts => {
                let mut rng = Rng::from_seed(rules.deals.playout_seed(deal));
                Ok(luck_by_playouts(timeline, &mut rng))
            }
            LuckSource::Judge => {
                let mut luck = 0.0;
                for timed in &timeline.steps {
                    if let Step::Chance { chance, .. } = timed.step {
                        luck += self.luck_of_roll(&timed.before, chance)?;
                    }
                }
                Ok(vec![luck, -luck])
            }
        }
    }

    /// For the first of two seats.
    fn luck_of_roll(&mut self, before: &Position, came: Chance) -> Result<f64> {
        let results = self.value_results(before, 0)?;
        let value = results.iter().find(|result| result.chance == came);
        let luck = value.zip(mean(&results));
        Ok(luck.map_or(0.0, |(result, mean)| result.value - mean))
    }

    /// The results of a roll, less those that get no value. Those count as neither lucky nor unlucky.
    fn value_results(&mut self, before: &Position, depth: u32) -> Result<Vec<ValuedResult>> {
        let possible = before.chances();
        // Most rolls that cannot be played lead to one position, which is costly to value.
        let mut after_pass: Option<(String, Option<f64>)> = None;
        let mut results = Vec::with_capacity(possible.len());
        for (chance, probability) in possible {
            let mut after = before.clone();
            after.resolve(chance);
            let passed_to = position_after_pass(&after);
            let value = match (&after_pass, passed_to) {
                (Some((known, value)), Some(position)) if *known == position => *value,
                (_, passed_to) => {
                    let value = self.value(Purpose::Rolls, &after, depth)?;
                    after_pass = passed_to.map(|position| (position, value)).or(after_pass);
                    value
                }
            };
            results.extend(value.map(|value| ValuedResult {
                chance,
                probability,
                value,
            }));
        }
        Ok(results)
    }

    /// The chance to win of the first of two seats, in any phase of a game that shares no history.
    /// `None` if no seat gets to move within [`MAX_DEPTH`] steps, of which `depth` have been taken.
    pub(super) fn value(
        &mut self,
        purpose: Purpose,
        game: &Position,
        depth: u32,
    ) -> Result<Option<f64>> {
        match game.phase() {
            Phase::Over => Ok(game.outcome().map(|outcome| outcome.score(0))),
            Phase::Move(seat) if !game.moves().is_empty() => {
                let values = self.ask(purpose, game, &[])?;
                let best = values.into_iter().fold(0.0, f64::max);
                Ok(Some(if seat == 0 { best } else { 1.0 - best }))
            }
            _ if depth >= MAX_DEPTH => Ok(None),
            Phase::Move(_) => {
                let mut after = game.clone();
                after.pass();
                self.value(purpose, &after, depth + 1)
            }
            Phase::Chance(_) => Ok(mean(&self.value_results(game, depth + 1)?)),
        }
    }
}

struct ValuedResult {
    chance: Chance,
    probability: f64,
    value: f64,
}

fn mean(results: &[ValuedResult]) -> Option<f64> {
    let weight: f64 = results.iter().map(|result| result.probability).sum();
    let weighted = results
        .iter()
        .map(|result| result.probability * result.value);
    (weight > 0.0).then(|| weighted.sum::<f64>() / weight)
}

/// The text of the position that follows, if the mover must pass and the game has such a text.
fn position_after_pass(game: &Position) -> Option<String> {
    let must_pass = matches!(game.phase(), Phase::Move(_)) && game.moves().is_empty();
    let mut after = must_pass.then(|| game.clone())?;
    after.pass();
    after.position()
}

/// Values each stretch from a roll or draw to the next real choice, by playouts from both its ends.
/// Those from its start draw the tiles anew, and so give the mean over all that might have come.
fn luck_by_playouts(timeline: &Timeline, rng: &mut Rng) -> Vec<f64> {
    let mut luck = vec![0.0; timeline.end.seats()];
    let mut add = |sign: f64, game: &Position, turns: u32| {
        for (luck, value) in luck.iter_mut().zip(playouts::values(game, turns, rng)) {
            *luck += sign * value;
        }
    };
    let (mut in_stretch, mut turns) = (false, 0);
    for timed in &timeline.steps {
        match timed.step {
            Step::Chance { .. } if !in_stretch => {
                add(-1.0, &timed.before, timed.turns);
                in_stretch = true;
            }
            Step::Move { .. } if in_stretch && timed.before.moves().len() > 1 => {
                add(1.0, &timed.before, timed.turns);
                in_stretch = false;
            }
            _ => {}
        }
        turns = timed.turns + u32::from(!matches!(timed.step, Step::Chance { .. }));
    }
    if in_stretch {
        add(1.0, &timeline.end, turns);
    }
    luck
}
