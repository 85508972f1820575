//! Asks a judge about single positions.

use anyhow::{Context, Result};
use arena_core::record::GameRecord;
use arena_core::retrace::retrace;
use arena_core::rules::{Rules, Step};
use arena_seat::Advisor;
use game_api::position::{Move, Position};
use games::Phase;

use super::solved::Solution;
use super::{Judge, Method};

/// Every question has this seed, so that the judge's answer depends only on the position.
const SEED: [u8; 32] = [0; 32];

/// One thread's use of a [`Judge`].
pub struct Session<'a> {
    pub(super) judge: &'a Judge,
    advisors: Advisors,
}

/// Indexed by [`Purpose`]. Each is launched at its first question.
pub(super) type Advisors = [Option<Advisor>; 2];

impl Drop for Session<'_> {
    fn drop(&mut self) {
        if let Ok(mut idle) = self.judge.idle.lock() {
            idle.push(std::mem::take(&mut self.advisors));
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Moves = 0,
    Rolls = 1,
}

impl<'a> Session<'a> {
    pub(super) fn new(judge: &'a Judge) -> Self {
        let idle = judge.idle.lock().ok().and_then(|mut idle| idle.pop());
        let advisors = idle.unwrap_or_default();
        Self { judge, advisors }
    }

    pub(super) fn solution(&self) -> Option<&'a dyn Solution> {
        match &self.judge.method {
            Method::Solved(solution) => Some(&**solution),
            Method::Bot { .. } => None,
        }
    }

    /// The mover's chance to win after each of `game.moves()`, judged from what the mover can see.
    /// The mover must have a legal move. `history` is the moves so far.
    pub fn move_values(&mut self, game: &Position, history: &[Move]) -> Result<Vec<f64>> {
        self.ask(Purpose::Moves, game, history)
    }

    pub(super) fn ask(
        &mut self,
        purpose: Purpose,
        game: &Position,
        history: &[Move],
    ) -> Result<Vec<f64>> {
        let (launcher, purpose) = match (&self.judge.method, purpose) {
            (Method::Solved(solution), _) => return Ok(solved_values(&**solution, game)),
            (
                Method::Bot {
                    for_rolls: Some(quick),
                    ..
                },
                Purpose::Rolls,
            ) => (quick, Purpose::Rolls),
            (Method::Bot { for_moves, .. }, _) => (for_moves, Purpose::Moves),
        };
        let launch = || Advisor::new(launcher.clone());
        let advisor = self.advisors[purpose as usize].get_or_insert_with(launch);
        let name = &self.judge.about.name;
        let values = advisor.win_chances(game, history, &SEED);
        let values = values.with_context(|| format!("the judge, {name}, failed"))?;
        values.with_context(|| {
            format!(
                "{name} cannot be the judge, as it offers no win chances; \
                 give it a `win_chances` method, or name another bot with --judge"
            )
        })
    }
}

pub(super) fn solved_values(solution: &dyn Solution, game: &Position) -> Vec<f64> {
    let Phase::Move(seat) = game.phase() else {
        return Vec::new();
    };
    let value = |legal| solution.win_chance(&game.after(legal), seat);
    game.moves().into_iter().map(value).collect()
}

/// The index of the highest value, and of equals the first.
pub fn best_index(values: &[f64]) -> usize {
    let higher = |best: usize, next: usize| {
        if values[next] > values[best] {
            next
        } else {
            best
        }
    };
    (0..values.len()).fold(0, higher)
}

/// A recorded game, with the position before each step.
pub(super) struct Timeline {
    pub steps: Vec<TimedStep>,
    pub end: Position,
    moves: Vec<Move>,
}

pub(super) struct TimedStep {
    pub before: Position,
    pub step: Step,
    /// The moves and passes before it.
    pub turns: u32,
    moves: usize,
}

impl Timeline {
    pub fn of(rules: &Rules, deal: u64, record: &GameRecord) -> Result<Self> {
        let (mut steps, mut moves, mut turns) = (Vec::new(), Vec::new(), 0);
        let end = retrace(rules, deal, record, |before, step| {
            let (played, is_turn) = match step {
                Step::Move { played, .. } => (Some(played), true),
                Step::Pass { .. } => (None, true),
                Step::Chance { .. } => (None, false),
            };
            steps.push(TimedStep {
                before: before.clone(),
                step,
                turns,
                moves: moves.len(),
            });
            moves.extend(played);
            turns += u32::from(is_turn);
        })?;
        Ok(Self { steps, end, moves })
    }

    /// The moves before a step.
    pub fn history(&self, step: &TimedStep) -> &[Move] {
        &self.moves[..step.moves]
    }
}
