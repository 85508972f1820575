//! Asks a judge about single positions.

use anyhow::{Context, Result};
use arena_core::record::GameRecord;
use arena_core::retrace::retrace;
use arena_core::rules::{Rules, Step};
use arena_seat::Advisor;
use game_api::position::{Move, Position};
use games::Phase;
use solver::Budget;

use super::proofs::{self, Proofs};
use super::solved::Solution;
use super::{Judge, LuckSource, Method};

/// Every question has this seed, so that the judge's answer depends only on the position.
const SEED: [u8; 32] = [0; 32];

/// No estimate comes nearer to 0 or 1 than this, so none claims certainty or equals a proved win.
pub(super) const DOUBT: f64 = 0.001;
/// The positions that proving a move may take when one position is asked about, rather than a game.
const PATIENT_NODES: u64 = 50_000;

/// The mover's chance to win after a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value {
    pub chance: f64,
    /// Whether it is exact.
    pub proved: bool,
}

/// One thread's use of a [`Judge`]. What it has proved makes later proofs cheaper, so each game
/// gets its own, and no figure depends on which thread judged what.
pub struct Session<'a> {
    pub(super) judge: &'a Judge,
    advisors: Advisors,
    pub(super) proofs: Option<Box<dyn Proofs>>,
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
        let proofs = match judge.method {
            Method::Solved(_) => None,
            Method::Proved => proofs::of_everything(&judge.start),
            Method::Bot { .. } => proofs::of_endgames(&judge.start),
        };
        Self {
            judge,
            advisors,
            proofs,
        }
    }

    pub(super) fn solution(&self) -> Option<&'a dyn Solution> {
        match &self.judge.method {
            Method::Solved(solution) => Some(&**solution),
            Method::Proved | Method::Bot { .. } => None,
        }
    }

    /// The mover's chance to win after each of `game.moves()`, judged from what the mover can see.
    /// The mover must have a legal move. `history` is the moves so far.
    pub fn judged_moves(&mut self, game: &Position, history: &[Move]) -> Result<Vec<Value>> {
        self.ask(Purpose::Moves, game, history, PATIENT_NODES)
    }

    /// The chances of [`judged_moves`](Self::judged_moves) alone.
    pub fn move_values(&mut self, game: &Position, history: &[Move]) -> Result<Vec<f64>> {
        let values = self.judged_moves(game, history)?;
        Ok(values.iter().map(|value| value.chance).collect())
    }

    /// Proves each move that it can, with at least `nodes` for each, and estimates the rest.
    pub(super) fn ask(
        &mut self,
        purpose: Purpose,
        game: &Position,
        history: &[Move],
        nodes: u64,
    ) -> Result<Vec<Value>> {
        let moves = game.moves().into_iter();
        let proved: Vec<_> = moves.map(|legal| self.prove(game, legal, nodes)).collect();
        let mut estimates = Vec::new();
        if proved.contains(&None) {
            estimates = self.estimates(purpose, game, history)?;
        }
        let value = |(index, proved): (usize, Option<f64>)| Value {
            chance: proved.unwrap_or_else(|| estimates[index].clamp(DOUBT, 1.0 - DOUBT)),
            proved: proved.is_some(),
        };
        Ok(proved.into_iter().enumerate().map(value).collect())
    }

    /// The mover's exact chance after a legal move, if that can be had.
    pub(super) fn prove(&mut self, game: &Position, legal: Move, nodes: u64) -> Option<f64> {
        let Phase::Move(seat) = game.phase() else {
            return None;
        };
        let after = game.after(legal);
        if let Some(solution) = self.solution() {
            return Some(solution.win_chance(&after, seat));
        }
        let Some(proofs) = &mut self.proofs else {
            // Elsewhere, whether a move ends the game may depend on what its mover cannot see.
            let is_open = game.info().shares_history || self.judge.about.luck == LuckSource::Judge;
            let outcome = after
                .outcome()
                .filter(|_| is_open && game.seats_at_once().count_ones() < 2);
            return Some(outcome?.score(seat));
        };
        let usual = proofs.budget(game);
        let budget = usual
            .nodes
            .map_or(usual, |usual| Budget::nodes(usual.max(nodes)));
        proofs.score(&after, seat, budget)
    }

    /// What the judge's bot says of each legal move.
    pub(super) fn estimates(
        &mut self,
        purpose: Purpose,
        game: &Position,
        history: &[Move],
    ) -> Result<Vec<f64>> {
        let Method::Bot {
            for_moves,
            for_rolls,
            ..
        } = &self.judge.method
        else {
            unreachable!("an exact judge proves every move");
        };
        let (launcher, purpose) = match (for_rolls, purpose) {
            (Some(quick), Purpose::Rolls) => (quick, Purpose::Rolls),
            _ => (for_moves, Purpose::Moves),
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
