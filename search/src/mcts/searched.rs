//! What the search needs of a game, so that it also serves one whose type is not known.

use games::{Game, GameInfo, Outcome, Phase, Random, Rng};

use super::Guide;

/// A game in progress with its guide. A method without a doc is [`Game`]'s or [`Guide`]'s.
#[expect(missing_docs, reason = "`Game` and `Guide` have them")]
pub trait Searched: Clone {
    type Move: Copy + Eq;

    fn info(&self) -> GameInfo;
    fn seats(&self) -> usize;
    /// Draws chances until a seat has the turn, and returns it; `None` if the game is over.
    fn next_turn(&mut self, rng: &mut Rng) -> Option<usize>;
    fn moves(&self) -> Vec<Self::Move>;
    fn write_moves(&self, out: &mut [Self::Move]) -> usize;
    fn write_candidates(&self, out: &mut [Self::Move]) -> usize;
    fn play(&mut self, legal: Self::Move);
    fn pass(&mut self);
    fn outcome(&self) -> Option<Outcome>;

    fn lists_candidates_once(&self) -> bool {
        true
    }

    fn playout_move(&self, moves: &[Self::Move], rng: &mut Rng) -> usize {
        rng.below(moves.len())
    }

    fn estimate(&self, _turns: u32, _scores: &mut [f64]) -> bool {
        false
    }
}

pub struct Guided<'a, G, K> {
    game: G,
    guide: &'a K,
}

impl<'a, G, K> Guided<'a, G, K> {
    pub fn new(game: G, guide: &'a K) -> Self {
        Self { game, guide }
    }
}

impl<G: Game, K> Clone for Guided<'_, G, K> {
    fn clone(&self) -> Self {
        Self::new(self.game.clone(), self.guide)
    }

    fn clone_from(&mut self, source: &Self) {
        self.game.clone_from(&source.game);
    }
}

impl<G: Game, K: Guide<G>> Searched for Guided<'_, G, K> {
    type Move = G::Move;

    #[inline(always)]
    fn info(&self) -> GameInfo {
        G::info()
    }

    fn seats(&self) -> usize {
        self.game.seats()
    }

    #[inline]
    fn next_turn(&mut self, rng: &mut Rng) -> Option<usize> {
        loop {
            match self.game.phase() {
                Phase::Chance(_) => self.game.resolve(self.game.sample_chance(rng)),
                Phase::Move(seat) => return Some(seat),
                Phase::Over => return None,
            }
        }
    }

    fn moves(&self) -> Vec<G::Move> {
        self.game.moves()
    }

    fn write_moves(&self, out: &mut [G::Move]) -> usize {
        self.game.write_moves(out)
    }

    fn write_candidates(&self, out: &mut [G::Move]) -> usize {
        self.guide.write_candidates(&self.game, out)
    }

    fn play(&mut self, legal: G::Move) {
        self.game.play(legal);
    }

    fn pass(&mut self) {
        self.game.pass();
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome()
    }

    fn lists_candidates_once(&self) -> bool {
        self.guide.lists_candidates_once()
    }

    fn playout_move(&self, moves: &[G::Move], rng: &mut Rng) -> usize {
        self.guide.playout_move(&self.game, moves, rng)
    }

    fn estimate(&self, turns: u32, scores: &mut [f64]) -> bool {
        self.guide.estimate(&self.game, turns, scores)
    }
}
