//! A random game, with every state that it passed through.

use games::{Chance, Phase, Random, Rng};

use crate::position::{Move, Position};

/// A game that takes more steps than this is taken to go on for ever.
const MAX_STEPS: usize = 100_000;

/// One thing that happens in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Chance(Chance),
    Move(Move),
    Pass,
}

impl Step {
    /// A random step, or none if the game is over.
    pub fn random(game: &Position, rng: &mut Rng) -> Option<Self> {
        match game.phase() {
            Phase::Over => None,
            Phase::Chance(_) => Some(Self::Chance(game.sample_chance(rng))),
            Phase::Move(_) => Some(
                rng.pick(&game.moves())
                    .copied()
                    .map_or(Self::Pass, Self::Move),
            ),
        }
    }

    pub fn apply(self, game: &mut Position) {
        match self {
            Self::Chance(chance) => game.resolve(chance),
            Self::Move(legal) => game.play(legal),
            Self::Pass => game.pass(),
        }
    }
}

pub struct Trace {
    pub seed: u32,
    pub start: Position,
    /// Each step, with the game before it.
    pub steps: Vec<(Position, Step)>,
    pub end: Position,
}

impl Trace {
    pub fn play(start: &Position, seed: u32) -> Result<Self, String> {
        let (mut game, mut steps) = (start.clone(), Vec::new());
        let mut rng = Rng::from_number(seed.into());
        while let Some(step) = Step::random(&game, &mut rng) {
            super::require!(
                steps.len() < MAX_STEPS,
                "there is no end after {MAX_STEPS} steps; add a rule such as a limit on moves"
            );
            steps.push((game.clone(), step));
            step.apply(&mut game);
        }
        let (start, end) = (start.clone(), game);
        Ok(Self {
            seed,
            start,
            steps,
            end,
        })
    }

    /// Every state, from the start to the end.
    pub fn states(&self) -> impl Iterator<Item = &Position> {
        self.steps.iter().map(|(game, _)| game).chain([&self.end])
    }

    /// Each move, with the game before it.
    pub fn moves(&self) -> impl Iterator<Item = (&Position, Move)> {
        self.steps.iter().filter_map(|(game, step)| match *step {
            Step::Move(legal) => Some((game, legal)),
            Step::Chance(_) | Step::Pass => None,
        })
    }
}
