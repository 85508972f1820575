//! The chance to win that a bot gave away, and its worst moves.

use games::Game;
use serde::Serialize;

use super::Evaluator;

/// A smaller loss is within the evaluator's own error.
const LEAST_MISTAKE: f64 = 1e-5;

pub struct Mistake<G: Game> {
    pub game_id: u64,
    pub turn: u32,
    pub seat: usize,
    pub before: G,
    pub played: G::Move,
    pub loss: f64,
}

/// What one seat gave away in one game.
pub struct SeatLoss<G: Game> {
    pub loss: f64,
    pub mistakes: Vec<Mistake<G>>,
}

impl<G: Game> SeatLoss<G> {
    pub fn new() -> Self {
        let (loss, mistakes) = (0.0, Vec::new());
        Self { loss, mistakes }
    }
}

#[derive(Debug, Serialize)]
pub struct BotReview {
    pub bot: String,
    pub games: u64,
    pub loss_per_game: f64,
    pub worst_moves: Vec<WorstMove>,
}

#[derive(Debug, Serialize)]
pub struct WorstMove {
    pub game_id: u64,
    /// From 1.
    pub turn: u32,
    pub position: Option<String>,
    pub played: String,
    pub best: String,
    pub loss: f64,
}

/// What one bot gave away in all its games.
pub struct Losses<G: Game> {
    games: u64,
    loss: f64,
    /// The worst first, and of equals the earliest.
    worst: Vec<Mistake<G>>,
    room: usize,
}

impl<G: Game> Losses<G> {
    pub fn new(room: usize) -> Self {
        Self {
            games: 0,
            loss: 0.0,
            worst: Vec::new(),
            room,
        }
    }

    /// A move that loses no more than this will not be among the worst.
    pub fn floor(&self) -> f64 {
        if self.worst.len() < self.room {
            LEAST_MISTAKE
        } else {
            self.worst.last().map_or(f64::INFINITY, |least| least.loss)
        }
    }

    pub fn add(&mut self, game: SeatLoss<G>) {
        self.games += 1;
        self.loss += game.loss;
        for new in game.mistakes {
            if new.loss > self.floor() && !self.worst.iter().any(|known| known.is_like(&new)) {
                let place = self.worst.partition_point(|known| known.loss >= new.loss);
                self.worst.insert(place, new);
                self.worst.truncate(self.room);
            }
        }
    }

    /// `None` for a bot that never played.
    pub fn review(&self, bot: String, evaluator: &dyn Evaluator<G>) -> Option<BotReview> {
        (self.games > 0).then(|| BotReview {
            bot,
            games: self.games,
            loss_per_game: self.loss / self.games as f64,
            worst_moves: self.worst.iter().map(|m| m.explain(evaluator)).collect(),
        })
    }
}

impl<G: Game> Mistake<G> {
    /// A bot repeats itself, and its list should not. Equal losses, rather than equal views, also
    /// catch positions that differ only in how the tokens are numbered.
    fn is_like(&self, other: &Self) -> bool {
        (self.loss - other.loss).abs() < 1e-12
    }

    fn explain(&self, evaluator: &dyn Evaluator<G>) -> WorstMove {
        let valued = self.before.moves().into_iter().map(|legal| {
            let mut after = self.before.clone();
            after.play(legal);
            (legal, evaluator.win_chance(&after, self.seat))
        });
        let best = valued.reduce(|best, next| if next.1 > best.1 { next } else { best });
        WorstMove {
            game_id: self.game_id,
            turn: self.turn,
            position: self.before.position(),
            played: self.played.to_string(),
            best: best.map_or(self.played, |(best, _)| best).to_string(),
            loss: self.loss,
        }
    }
}
