//! What a check found, as text and as JSON.

use arena_core::limits::ThinkTime;
use arena_core::text::printable;
use serde_json::{Value, json};

use super::problem::Problem;

/// What a fit bot did.
pub struct Fitness {
    pub games: u64,
    /// Those games, and the tries before them.
    pub games_played: u64,
    /// In all of those.
    pub thinking: ThinkTime,
    pub variation: Option<Variation>,
}

/// When a bot plays other moves in the same game. That is allowed, but its runs do not repeat.
#[derive(Clone, Copy)]
pub enum Variation {
    OnEachTry,
    AmongOtherGames,
}

impl Variation {
    fn note(self) -> &'static str {
        match self {
            Self::OnEachTry => {
                "Its games do not repeat: it plays other moves on a second try. That is usual for a bot that watches the clock. Otherwise, take random numbers only from the generator or seed that the arena gives."
            }
            Self::AmongOtherGames => {
                "Its games do not repeat: it plays other moves in a batch of games than alone. If they should, keep what changes in the player, and none of it in global or static variables."
            }
        }
    }
}

/// What was found of one bot in one game, or in all of them if it loads in none.
pub struct Verdict {
    pub bot: String,
    pub game: Option<String>,
    pub found: Result<Fitness, Problem>,
}

impl Verdict {
    pub fn to_text(&self) -> String {
        let bot = printable(&self.bot);
        let game = self.game.as_ref().map(|game| format!(" for {game}"));
        let game = game.unwrap_or_default();
        match &self.found {
            Ok(fitness) => {
                let moves = fitness.thinking.decisions.max(1) as f64;
                let (games, think) = (fitness.games, fitness.thinking.time.div_f64(moves));
                let note = fitness
                    .variation
                    .map(|each| format!("\n    {}", each.note()));
                let note = note.unwrap_or_default();
                format!("{bot} is fit{game}: {games} legal games, at {think:.1?} a move.{note}")
            }
            Err(problem) => {
                let (remedy, problem) = (
                    problem.remedy(),
                    problem.to_string().replace('\n', "\n    | "),
                );
                format!("{bot} is UNFIT{game}: {problem}\n    To fix it: {remedy}.")
            }
        }
    }

    pub fn to_json(&self) -> Value {
        let (fitness, problem) = (self.found.as_ref().ok(), self.found.as_ref().err());
        let seconds = |fit: &Fitness| fit.thinking.time.as_secs_f64() / fit.games_played as f64;
        json!({
            "bot": self.bot,
            "game": self.game,
            "fit": problem.is_none(),
            "games": fitness.map(|fitness| fitness.games),
            "seconds_a_game": fitness.map(seconds),
            "note": fitness.and_then(|fitness| fitness.variation).map(Variation::note),
            "problem": problem.map(Problem::kind),
            "message": problem.map(Problem::to_string),
            "remedy": problem.map(Problem::remedy),
        })
    }
}
