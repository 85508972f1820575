//! The chance to win that a bot gave away, and its worst moves.

use arena_engine::judge::{About, LuckSource, Mistake, SeatLoss};
use serde::Serialize;

use crate::gnubg::GnubgId;

/// A smaller loss is within the solved table's own error.
const LEAST_MISTAKE: f64 = 1e-5;

#[derive(Debug, Serialize)]
pub struct BotReview {
    pub bot: String,
    pub games: u64,
    /// Its mean score.
    pub score: f64,
    pub loss_per_game: f64,
    /// The standard error of `loss_per_game`, once there are two games.
    pub loss_error: Option<f64>,
    /// The part of `loss_per_game` that is proved.
    pub proved_loss_per_game: f64,
    /// False if its results show that the judge is wrong about it.
    pub trusted: bool,
    /// The bot that it beats to show that.
    #[serde(skip)]
    pub beats: Option<String>,
    pub worst_moves: Vec<WorstMove>,
    /// The games in which it could have forced a win, and did not win.
    pub wins_thrown_away: u64,
    /// In the first few of those, the move at which the win went for good.
    pub thrown_away: Vec<WorstMove>,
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
    pub proved: bool,
    pub threw_away_win: bool,
}

/// What one bot gave away in all its games.
pub struct Losses {
    games: u64,
    score: f64,
    loss: f64,
    proved_loss: f64,
    squares: f64,
    /// With its game's id. The proved come first, then the worst, and of equals the earliest.
    worst: Vec<(u64, Mistake)>,
    wins_thrown_away: u64,
    thrown_away: Vec<(u64, Mistake)>,
    room: usize,
    /// Whether equal losses are a sign of equal positions.
    losses_tell_apart: bool,
}

impl Losses {
    /// Keeps the `room` worst moves.
    pub fn new(room: usize, judge: &About) -> Self {
        Self {
            games: 0,
            score: 0.0,
            loss: 0.0,
            proved_loss: 0.0,
            squares: 0.0,
            worst: Vec::new(),
            wins_thrown_away: 0,
            thrown_away: Vec::new(),
            room,
            losses_tell_apart: judge.exact && judge.luck != LuckSource::None,
        }
    }

    /// A move that loses no more than this will not be among the worst, unless it is proved and
    /// the last of them is not.
    pub fn floor(&self) -> f64 {
        if self.worst.len() < self.room {
            LEAST_MISTAKE
        } else {
            (self.worst.last()).map_or(f64::INFINITY, |(_, least)| least.loss)
        }
    }

    pub fn add(&mut self, game_id: u64, score: f64, game: SeatLoss) {
        self.games += 1;
        self.score += score;
        self.loss += game.loss;
        self.proved_loss += game.proved_loss;
        self.squares += game.loss * game.loss;
        let last_throw = game.mistakes.iter().rfind(|mistake| mistake.threw_away_win);
        if let Some(mistake) = last_throw.filter(|_| score < 1.0) {
            self.wins_thrown_away += 1;
            if self.thrown_away.len() < self.room {
                self.thrown_away.push((game_id, mistake.clone()));
            }
        }
        for new in game.mistakes {
            let rank = |mistake: &Mistake| (mistake.proved, mistake.loss);
            let place = (self.worst).partition_point(|(_, known)| rank(known) >= rank(&new));
            if place < self.room && new.loss > LEAST_MISTAKE && !self.is_listed(&new) {
                self.worst.insert(place, (game_id, new));
                self.worst.truncate(self.room);
            }
        }
    }

    /// A bot repeats itself, and its list should not. In solved Ur, equal losses also catch positions
    /// that differ only in how the tokens are numbered.
    fn is_listed(&self, new: &Mistake) -> bool {
        self.worst.iter().any(|(_, known)| {
            (known.loss - new.loss).abs() < 1e-12
                && (self.losses_tell_apart || known.before.view() == new.before.view())
        })
    }

    /// `None` for a bot that never played.
    pub fn review(&self, bot: String) -> Option<BotReview> {
        let games = self.games as f64;
        let spread = (self.squares - self.loss * self.loss / games).max(0.0);
        (self.games > 0).then(|| BotReview {
            bot,
            games: self.games,
            score: self.score / games,
            proved_loss_per_game: self.proved_loss / games,
            trusted: true,
            beats: None,
            wins_thrown_away: self.wins_thrown_away,
            thrown_away: self.thrown_away.iter().map(describe).collect(),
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
        proved: mistake.proved,
        threw_away_win: mistake.threw_away_win,
    }
}
