//! What a check found, as text and as JSON.

use arena_core::limits::ThinkTime;
use arena_core::text::printable;
use serde_json::{Value, json};

use super::problem::Problem;

/// What a fit bot did.
pub struct Fitness {
    pub games: u64,
    pub thinking: ThinkTime,
    /// Its moves repeat only when it is told no clock.
    pub follows_clock: bool,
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
                let note = if fitness.follows_clock {
                    " Its moves depend on the clock, so a timed run will not repeat exactly."
                } else {
                    ""
                };
                format!("{bot} is fit{game}: {games} legal games, at {think:.1?} a move.{note}")
            }
            Err(problem) => {
                let remedy = problem.remedy();
                format!("{bot} is UNFIT{game}: {problem}\n    To fix it: {remedy}.")
            }
        }
    }

    pub fn to_json(&self) -> Value {
        let problem = self.found.as_ref().err();
        json!({
            "bot": self.bot,
            "game": self.game,
            "fit": problem.is_none(),
            "games": self.found.as_ref().ok().map(|fitness| fitness.games),
            "problem": problem.map(Problem::kind),
            "message": problem.map(Problem::to_string),
            "remedy": problem.map(Problem::remedy),
        })
    }
}
