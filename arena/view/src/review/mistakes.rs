//! The chance to win that a bot gave away, and its worst moves.

use arena_engine::judge::{Mistake, SeatLoss};
use serde::Serialize;

use crate::gnubg::GnubgId;

/// A smaller loss is within the solved table's own error.
const LEAST_MISTAKE: f64 = 1e-5;

#[derive(Debug, Serialize)]
pub struct BotReview {
    pub bot: String,
    pub games: u64,
    pub loss_per_game: f64,
    /// The standard error of `loss_per_game`, once there are two games.
    pub loss_error: Option<f64>,
    pub worst_moves: Vec<WorstMove>,
}

#[derive(Debug, Serialize)]
pub struct WorstMove {
    pub game_id: u64,
    /// From 1.
    pub turn: u32,
    pub position: Option<String>,
    #[serde(flatten)]
    pub gnubg: Option<GnubgId>,
    pub played: String,
    pub best: String,
    pub loss: f64,
}

/// What one bot gave away in all its games.
pub struct Losses {
    games: u64,
    loss: f64,
    squares: f64,
    /// With its game's id. The worst comes first, and of equals the earliest.
    worst: Vec<(u64, Mistake)>,
    room: usize,
    judge_is_exact: bool,
}

impl Losses {
    /// Keeps the `room` worst moves.
    pub fn new(room: usize, judge_is_exact: bool) -> Self {
        Self {
            games: 0,
            loss: 0.0,
            squares: 0.0,
            worst: Vec::new(),
            room,
            judge_is_exact,
        }
    }

    /// A move that loses no more than this will not be among the worst.
    pub fn floor(&self) -> f64 {
        if self.worst.len() < self.room {
            LEAST_MISTAKE
        } else {
            (self.worst.last()).map_or(f64::INFINITY, |(_, least)| least.loss)
        }
    }

    pub fn add(&mut self, game_id: u64, game: SeatLoss) {
        self.games += 1;
        self.loss += game.loss;
        self.squares += game.loss * game.loss;
        for new in game.mistakes {
            if new.loss > self.floor() && !self.is_listed(&new) {
                let place = (self.worst).partition_point(|(_, known)| known.loss >= new.loss);
                self.worst.insert(place, (game_id, new));
                self.worst.truncate(self.room);
            }
        }
    }

    /// A bot repeats itself, and its list should not. Exact losses that are equal also catch
    /// positions that differ only in how the tokens are numbered. Estimates can be equal by chance.
    fn is_listed(&self, new: &Mistake) -> bool {
        self.worst.iter().any(|(_, known)| {
            (known.loss - new.loss).abs() < 1e-12
                && (self.judge_is_exact || known.before.view() == new.before.view())
        })
    }

    /// `None` for a bot that never played.
    pub fn review(&self, bot: String) -> Option<BotReview> {
        let games = self.games as f64;
        let spread = (self.squares - self.loss * self.loss / games).max(0.0);
        (self.games > 0).then(|| BotReview {
            bot,
            games: self.games,
            loss_per_game: self.loss / games,
            loss_error: (self.games > 1).then(|| (spread / (games - 1.0) / games).sqrt()),
            worst_moves: self.worst.iter().map(describe).collect(),
        })
    }
}

fn describe((game_id, mistake): &(u64, Mistake)) -> WorstMove {
    WorstMove {
        game_id: *game_id,
        turn: mistake.turn,
        position: mistake.before.position(),
        gnubg: GnubgId::of(&mistake.before),
        played: mistake.before.move_text(mistake.played),
        best: mistake.before.move_text(mistake.best),
        loss: mistake.loss,
    }
}
