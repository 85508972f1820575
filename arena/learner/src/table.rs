//! A real game, of which a search is shown only what the mover sees.

use game_api::position::{Move, Position};
use games::{Phase, Random, Rng};

/// Makes a game that agrees with what the mover sees.
pub type Guess<'a> = &'a dyn Fn(&mut Rng) -> Position;

/// Also says whether the view hides anything: a game draws at random only what is hidden.
pub fn guess_once(guess: Guess, rng: &mut Rng) -> (Position, bool) {
    let mut untouched = rng.clone();
    let game = guess(rng);
    (game, untouched.bits(32) != rng.bits(32))
}

#[derive(Clone)]
pub struct Table {
    pub game: Position,
    history: Vec<Move>,
}

impl Table {
    pub fn new(start: &Position) -> Self {
        let (game, history) = (start.clone(), Vec::new());
        Self { game, history }
    }

    /// Goes on to the next real choice, and gives its seat and moves. `None` at the end.
    pub fn next_decision(&mut self, dice: &mut Rng) -> Option<(usize, Vec<Move>)> {
        loop {
            match self.game.phase() {
                Phase::Over => return None,
                Phase::Chance(_) => {
                    let chance = self.game.sample_chance(dice);
                    self.game.resolve(chance);
                }
                Phase::Move(seat) => match self.game.distinct_moves() {
                    moves if moves.len() > 1 => return Some((seat, moves)),
                    moves if moves.is_empty() => self.game.pass(),
                    moves => self.play(moves[0]),
                },
            }
        }
    }

    pub fn play(&mut self, legal: Move) {
        self.history
            .extend(self.game.info().shares_history.then_some(legal));
        self.game.play(legal);
    }

    pub fn play_at_random(&mut self, count: usize, rng: &mut Rng) {
        for _ in 0..count {
            if let Some((_, moves)) = self.next_decision(rng) {
                self.play(moves[rng.below(moves.len())]);
            }
        }
    }

    /// Makes games that agree with what the seat to move sees.
    pub fn guesser(&self, seat: usize) -> impl Fn(&mut Rng) -> Position {
        let view = self.game.view();
        move |rng| self.game.guess(&view, seat, &self.history, rng)
    }

    /// Once the game is over.
    pub fn score(&self, seat: usize) -> f64 {
        self.game.outcome().expect("the game is over").score(seat)
    }
}
