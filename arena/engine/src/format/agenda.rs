//! How tuning shares its games out.
//!
//! SPSA follows a slope, which a switch or a choice does not have. So a parameter with few values
//! is tuned by duels: the best value so far plays each of the others in turn.

use std::collections::VecDeque;

use anyhow::{Result, bail};
use arena_core::format::TuningMethod;

use super::parameter::Parameter;
use super::spsa::{Spsa, TRIALS_A_STEP};

/// Whole numbers with up to this many values are tuned by duels alone.
const FEW_VALUES: usize = 8;
/// With up to this many, one more or less may matter, so the answer of SPSA meets its neighbours.
const COUNTABLE_VALUES: usize = 64;
const NEIGHBOURS: usize = 6;
/// Those duels take this much of the parameter's share of the games.
const NEIGHBOURS_SHARE: f64 = 0.25;

#[derive(Clone, Copy)]
pub enum Task {
    /// A step of SPSA.
    Step,
    /// The best value so far of a parameter, against the one at this place among its [`rivals`].
    Duel { parameter: usize, rival: usize },
}

/// How many blocks of games one trial takes, and how many trials one duel.
#[derive(Clone, Copy)]
pub struct Shape {
    pub seats: u64,
    pub blocks_a_trial: u64,
    pub trials_a_duel: u64,
}

pub struct Agenda {
    pub tasks: VecDeque<Task>,
    /// The parameters that SPSA tunes.
    pub sloped: Vec<usize>,
    pub steps: u64,
    /// The games of one block.
    pub games_in_a_step: u64,
    pub games_in_a_duel: u64,
}

fn has_few_values(parameter: &Parameter) -> bool {
    !parameter.choices.is_empty() || parameter.count().is_some_and(|count| count <= FEW_VALUES)
}

fn rival_count(parameter: &Parameter) -> usize {
    match parameter.count() {
        Some(count) if has_few_values(parameter) => count - 1,
        Some(..=COUNTABLE_VALUES) => NEIGHBOURS,
        _ => 0,
    }
}

/// The values that challenge this one, the nearest first.
pub fn rivals(parameter: &Parameter, value: f64) -> Vec<f64> {
    let all = (0..parameter.count().unwrap_or(0)).map(|step| parameter.low + step as f64);
    let mut rivals: Vec<f64> = all.filter(|&other| other != value).collect();
    rivals.sort_by(|a, b| (a - value).abs().total_cmp(&(b - value).abs()));
    rivals.truncate(rival_count(parameter));
    rivals
}

impl Agenda {
    pub fn new(
        parameters: &[Parameter],
        method: TuningMethod,
        shape: Shape,
        games: u64,
    ) -> Result<Self> {
        let fitting = |games| {
            let of = |refines| Self::of(parameters, method, shape, games, refines);
            of(true).or_else(|| of(false))
        };
        if let Some(agenda) = fitting(games) {
            return Ok(agenda);
        }
        let doubled = (1..40).map(|times| games << times);
        let enough = doubled.into_iter().find(|&games| fitting(games).is_some());
        let enough = enough.unwrap_or(games);
        bail!(
            "{games} games are too few to try these parameters; raise --games to {enough} or more"
        )
    }

    /// `None` if a task would get no game.
    fn of(
        parameters: &[Parameter],
        method: TuningMethod,
        shape: Shape,
        games: u64,
        refines: bool,
    ) -> Option<Self> {
        let has_duels = method == TuningMethod::SpsaAndDuels;
        let (few, sloped): (Vec<_>, Vec<_>) =
            (0..parameters.len()).partition(|&each| has_duels && has_few_values(&parameters[each]));
        let mut refined = sloped.clone();
        refined.retain(|&each| has_duels && refines && rival_count(&parameters[each]) > 0);
        let duels = |of: &[usize]| -> Vec<Task> {
            let each = |&parameter: &usize| {
                let rivals = 0..rival_count(&parameters[parameter]);
                rivals.map(move |rival| Task::Duel { parameter, rival })
            };
            of.iter().flat_map(each).collect()
        };
        // The best value of one parameter may change once the others have moved.
        let again = if parameters.len() > 1 { &few[..] } else { &[] };
        let (before, after) = (duels(&few), [duels(&refined), duels(again)].concat());

        let weight = few.len() as f64 + NEIGHBOURS_SHARE * refined.len() as f64;
        let for_duels = (games as f64 * weight / parameters.len() as f64) as u64;
        let fewest = |trials: u64| trials * shape.blocks_a_trial * shape.seats;
        let steps = match sloped.len() {
            0 => 0,
            count => Spsa::steps_for(count, games - for_duels, fewest(TRIALS_A_STEP)).max(1),
        };
        let block = |games: u64, tasks: u64, trials: u64| match tasks {
            0 => Some(0),
            _ => Some(games / tasks / fewest(trials) * shape.seats).filter(|&games| games > 0),
        };
        let duel_count = (before.len() + after.len()) as u64;
        let stepping = (0..steps).map(|_| Task::Step);
        Some(Self {
            games_in_a_step: block(games - for_duels, steps, TRIALS_A_STEP)?,
            games_in_a_duel: block(for_duels, duel_count, shape.trials_a_duel)?,
            tasks: before.into_iter().chain(stepping).chain(after).collect(),
            sloped,
            steps,
        })
    }
}
