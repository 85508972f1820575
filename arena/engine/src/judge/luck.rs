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

/// How many rolls are followed in search of a position that the judge can value. After one pass by
/// each seat the position has come round again, so what is left has the value of the whole.
const ROLLS: u32 = 2;
/// A roll that is no likelier than this to be lost is taken to be played.
const RARE_PASS: f64 = 0.1;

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
        // Results that get no value count as neither lucky nor unlucky.
        let results = self.each_result(before, |session, after| {
            let value = session.value(Purpose::Rolls, after)?;
            Ok(value.map_or(Outlook::default(), Outlook::sure))
        })?;
        let value = results.iter().find(|(chance, _)| *chance == came);
        let luck =
            (value.and_then(|(_, outlook)| outlook.mean())).zip(Outlook::of(&results).mean());
        Ok(luck.map_or(0.0, |(value, mean)| value - mean))
    }

    /// The outlook after each result of a roll, weighed by its probability.
    fn each_result(
        &mut self,
        before: &Position,
        mut outlook: impl FnMut(&mut Self, &Position) -> Result<Outlook>,
    ) -> Result<Vec<(Chance, Outlook)>> {
        // Most rolls that cannot be played lead to one position, which is costly to value.
        let mut after_pass: Option<(String, Outlook)> = None;
        let mut results = Vec::new();
        for (chance, probability) in before.chances() {
            let mut after = before.clone();
            after.resolve(chance);
            let Outlook { sum, weight } = match (&after_pass, position_after_pass(&after)) {
                (Some((known, found)), Some(position)) if *known == position => *found,
                (_, passed_to) => {
                    let found = outlook(self, &after)?;
                    after_pass = passed_to.map(|position| (position, found)).or(after_pass);
                    found
                }
            };
            let (sum, weight) = (probability * sum, probability * weight);
            results.push((chance, Outlook { sum, weight }));
        }
        Ok(results)
    }

    /// The chance to win of the first of two seats, in any phase of a game that has passes or rolls.
    /// `None` if no seat gets to move within [`ROLLS`] rolls.
    pub(super) fn value(&mut self, purpose: Purpose, game: &Position) -> Result<Option<f64>> {
        // Without a text to tell that passes lead to one position, each would be valued anew.
        let rolls = if game.position().is_some() { ROLLS } else { 1 };
        Ok(self.outlook(purpose, game, rolls)?.mean())
    }

    fn outlook(&mut self, purpose: Purpose, game: &Position, rolls: u32) -> Result<Outlook> {
        let mut game = game.clone();
        for _ in 0..game.seats() {
            if must_pass(&game) {
                game.pass();
            }
        }
        Ok(match (game.phase(), game.outcome()) {
            (_, Some(outcome)) => Outlook::sure(outcome.score(0)),
            (Phase::Move(seat), _) if !must_pass(&game) => {
                let values = self.ask(purpose, &game, &[], 0)?;
                let best = values.iter().map(|value| value.chance).fold(0.0, f64::max);
                Outlook::sure(if seat == 0 { best } else { 1.0 - best })
            }
            (Phase::Chance(_), _) if rolls > 0 => {
                let is_lost = |&(chance, _): &(Chance, f64)| {
                    let mut after = game.clone();
                    after.resolve(chance);
                    !matches!(after.phase(), Phase::Move(_)) || must_pass(&after)
                };
                let lost = game.chances().into_iter().filter(is_lost);
                let is_rare = lost.map(|(_, probability)| probability).sum::<f64>() <= RARE_PASS;
                let rolls = if is_rare { 0 } else { rolls - 1 };
                let results = self.each_result(&game, |session, after| {
                    session.outlook(purpose, after, rolls)
                })?;
                Outlook::of(&results)
            }
            _ => Outlook::default(),
        })
    }
}

/// The first seat's chance, over those ways of going on that were followed to a value.
#[derive(Clone, Copy, Default)]
struct Outlook {
    /// Of each way's probability times its value.
    sum: f64,
    /// Their probability.
    weight: f64,
}

impl Outlook {
    fn sure(value: f64) -> Self {
        let (sum, weight) = (value, 1.0);
        Self { sum, weight }
    }

    fn of(results: &[(Chance, Self)]) -> Self {
        Self {
            sum: results.iter().map(|(_, outlook)| outlook.sum).sum(),
            weight: results.iter().map(|(_, outlook)| outlook.weight).sum(),
        }
    }

    fn mean(self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.sum / self.weight)
    }
}

fn must_pass(game: &Position) -> bool {
    matches!(game.phase(), Phase::Move(_)) && game.moves().is_empty()
}

/// The text of the position that follows, if the mover must pass and the game has such a text.
fn position_after_pass(game: &Position) -> Option<String> {
    let mut after = must_pass(game).then(|| game.clone())?;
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
