//! The house bots that play a game which they know nothing of.

use std::time::Duration;

use bot_api::games::{GameInfo, Options, Outcome, Phase, Random, Rng};
use game_api::position::{Move, Position};
use search::Budget;
use search::mcts::{Searched, Unguided};

use crate::mcts::{EXPLORATION, JUDGING_EFFORT, NODES, Searcher};
use crate::{HouseError, NAMES};

/// `random`, `simple` or `mcts`, for a game of the user's own.
#[derive(Clone)]
pub struct GeneralBot(Kind);

#[derive(Clone)]
enum Kind {
    Random,
    Simple,
    Mcts(Searcher<Unguided>),
}

/// One decision of a [`GeneralBot`].
pub struct GeneralTurn<'a> {
    /// The number of legal moves.
    pub move_count: usize,
    /// The index of a legal move.
    pub index_of: &'a dyn Fn(Move) -> usize,
    /// Makes a game that agrees with what the seat sees.
    pub guess: &'a dyn Fn(&mut Rng) -> Position,
    /// The time for a move, and the time left in the game.
    pub clocks: [Option<Duration>; 2],
}

impl GeneralBot {
    /// The house bot of this name, with its options.
    pub fn load(name: &str, options: &Options) -> Result<Self, HouseError> {
        let (kind, keys) = match name {
            "random" => (Kind::Random, &[][..]),
            "simple" => (Kind::Simple, &[][..]),
            "mcts" => {
                let playouts = options.number("nodes", NODES)?;
                let searcher = Searcher::new(playouts, options.number("exploration", EXPLORATION)?);
                (Kind::Mcts(searcher), &["nodes", "exploration"][..])
            }
            _ if NAMES.contains(&name) => return Err(HouseError::NotGeneral),
            _ => return Err(HouseError::Unknown),
        };
        options.allow_only(keys.iter().copied())?;
        Ok(Self(kind))
    }

    /// Whether it looks at the game at all.
    #[inline]
    pub fn searches(&self) -> bool {
        matches!(self.0, Kind::Mcts(_))
    }

    /// The budget and the exploration of its search, for one that is carried out elsewhere.
    pub fn search_settings(&self, turn: &GeneralTurn, is_judging: bool) -> Option<(Budget, f64)> {
        let Kind::Mcts(searcher) = &self.0 else {
            return None;
        };
        let effort = if is_judging { JUDGING_EFFORT } else { 1 };
        Some((
            searcher.budget(turn.clocks, effort),
            searcher.search.exploration(),
        ))
    }

    /// The index of its move.
    #[inline]
    pub fn choose(&self, turn: &GeneralTurn, rng: &mut Rng) -> usize {
        match &self.0 {
            Kind::Random => rng.below(turn.move_count),
            Kind::Simple => 0,
            Kind::Mcts(searcher) => {
                let guess = |rng: &mut Rng| Unknown((turn.guess)(rng));
                let best = (searcher.search).best_in(guess, searcher.budget(turn.clocks, 1), rng);
                best.map_or(0, |(best, _)| (turn.index_of)(best))
            }
        }
    }

    /// The mover's chance to win after each legal move, if the bot offers that.
    pub fn win_chances(&self, turn: &GeneralTurn, rng: &mut Rng) -> Option<Vec<f64>> {
        let Kind::Mcts(searcher) = &self.0 else {
            return None;
        };
        let guess = |rng: &mut Rng| Unknown((turn.guess)(rng));
        let budget = searcher.budget(turn.clocks, JUDGING_EFFORT);
        Some(searcher.search.values_in(guess, budget, rng))
    }
}

/// A game that the search has no guide for.
struct Unknown(Position);

impl Clone for Unknown {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl Searched for Unknown {
    type Move = Move;

    fn info(&self) -> GameInfo {
        self.0.info()
    }

    fn seats(&self) -> usize {
        self.0.seats()
    }

    fn next_turn(&mut self, rng: &mut Rng) -> Option<usize> {
        loop {
            match self.0.phase() {
                Phase::Chance(_) => {
                    let chance = self.0.sample_chance(rng);
                    self.0.resolve(chance);
                }
                Phase::Move(seat) => return Some(seat),
                Phase::Over => return None,
            }
        }
    }

    fn moves(&self) -> Vec<Move> {
        self.0.moves()
    }

    fn write_moves(&self, out: &mut [Move]) -> usize {
        self.0.write_moves(out)
    }

    fn write_candidates(&self, out: &mut [Move]) -> usize {
        self.0.write_distinct_moves(out)
    }

    fn play(&mut self, legal: Move) {
        self.0.play(legal);
    }

    fn pass(&mut self) {
        self.0.pass();
    }

    fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }
}
