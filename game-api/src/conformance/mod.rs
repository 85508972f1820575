//! The conformance suite: what the arena relies on in every game, tried on seeded random games.

mod rules;
mod secrets;
mod trace;

use std::panic::{self, AssertUnwindSafe};

use games::Game;
use serde::{Deserialize, Serialize};

use crate::position::Position;
use trace::Trace;

/// Returns from a rule with a problem, unless the condition holds.
macro_rules! require {
    ($holds:expr, $($problem:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($problem)+));
        }
    };
}
use require;

/// One rule of the suite, and how a game fared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Check {
    /// A short name, such as `ends`.
    pub name: String,
    /// What must hold, as a sentence.
    pub rule: String,
    /// The first thing that broke the rule, and in which of the seeded games.
    pub problem: Option<String>,
}

type Rule = fn(&Trace) -> Result<(), String>;

/// Plays random games from `start`, and holds each to every rule. A panic breaks the rule that was
/// being tried. If a game cannot be played to its end, only that first rule is reported.
pub fn check<G: Game>(start: &G, games: u32) -> Vec<Check> {
    check_position(&Position::of(start.clone()), games, &|_| true)
}

/// [`check`], for a game of any kind, with the rules whose names are wanted.
pub fn check_position(
    start: &Position,
    games: u32,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Vec<Check> {
    let suite: [(&str, &str, Rule); 9] = [
        ("ends", "Games end, with a result", rules::ends),
        (
            "repeats",
            "A seed gives the same game again",
            rules::repeats,
        ),
        (
            "text",
            "Moves and positions come back from their text",
            rules::text,
        ),
        (
            "record",
            "Moves come back from their codes in a record",
            rules::record,
        ),
        (
            "chance",
            "Rolls and draws are as the game declares",
            rules::chance,
        ),
        (
            "views",
            "A game made from a view gives that view and its moves",
            rules::views,
        ),
        (
            "secrets",
            "A view hides what its seat is not shown",
            secrets::views_keep_secrets,
        ),
        (
            "options",
            "A game lists the options that make it again",
            rules::options,
        ),
        (
            "drawing",
            "Every position can be drawn, at one size",
            rules::drawing,
        ),
    ];
    let suite: Vec<_> = suite
        .into_iter()
        .filter(|(name, ..)| is_wanted(name))
        .collect();
    let unbroken = |&(name, rule, _): &(&str, &str, _)| Check {
        name: name.to_owned(),
        rule: rule.to_owned(),
        problem: None,
    };
    let mut checks: Vec<Check> = suite.iter().map(unbroken).collect();
    for seed in 0..games {
        let located = |problem| format!("in random game {}, {problem}", seed + 1);
        let trace = match caught(|| Trace::play(start, seed)) {
            Ok(trace) => trace,
            Err(problem) => {
                checks.truncate(1);
                checks[0].problem = Some(located(problem));
                break;
            }
        };
        for (check, (.., rule)) in checks.iter_mut().zip(&suite) {
            if check.problem.is_none() {
                check.problem = caught(|| rule(&trace)).err().map(located);
            }
        }
    }
    checks
}

fn caught<T>(call: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    result.unwrap_or_else(|payload| Err(crate::panic_message(&*payload).to_owned()))
}
