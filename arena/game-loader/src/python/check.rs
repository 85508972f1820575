//! Holds a Python game to the conformance suite, and to the rules that only Python can break.

use game_api::position::State;
use game_api::{Check, check_position};
use serde_json::json;

use super::game::PythonGame;
use super::host::Host;

/// Copying a whole game at every step is slow, so the rules of Python get at most this many games.
const MAX_PYTHON_GAMES: u32 = 40;

pub fn check(start: &PythonGame, games: u32) -> Vec<Check> {
    let variant = start.variant();
    // The game's own check of secrets knows who sees each draw. The general one asks its drawing.
    let is_general =
        |name: &str| name != "secrets" && (name != "views" || variant.traits.can_guess);
    let mut checks = check_position(&start.copy(), games, &is_general);
    if checks.len() == 1 {
        return checks;
    }
    let arguments = (&variant.key, games.min(MAX_PYTHON_GAMES));
    let mut own: Vec<Check> = variant.script.host().ask("check", arguments).unwrap_or_else(|deed| {
        let failed = json!([{"name": "copies", "rule": "A game can be copied and played on", "problem": format!("the game {deed}")}]);
        serde_json::from_value(failed).expect("it is a check")
    });
    // Another process orders sets of text differently.
    let transcripts = |hash_seed| {
        let (host, _) = Host::start(&variant.script.file, hash_seed)?;
        host.ask::<Vec<Vec<String>>>("transcripts", arguments)
    };
    if let Some(order) = own
        .iter_mut()
        .find(|check| check.name == "order" && check.problem.is_none())
    {
        order.problem = match (transcripts(0), transcripts(1)) {
            (Ok(first), Ok(second)) => first_difference(&first.concat(), &second.concat()),
            (Err(deed), _) | (_, Err(deed)) => Some(format!("the game {deed}")),
        };
    }
    checks.extend(own);
    checks
}

fn first_difference(first: &[String], second: &[String]) -> Option<String> {
    let (one, other) = first.iter().zip(second).find(|(one, other)| one != other)?;
    Some(format!(
        "one process lists {one:.300}, and another {other:.300}; sort what comes from a set, \
         and take all randomness from `chances`"
    ))
}
