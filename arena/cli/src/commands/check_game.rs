//! `arena check`, when it is given a game and no bot.

use std::process::ExitCode;

use arena_core::text::{printable, printable_lines};
use arena_game_loader::Conformance;
use serde_json::{Value, json};

/// Prints how a game fared in so many random games, and gives the exit status.
pub fn conclude(found: &Conformance, games: u32, as_json: bool) -> ExitCode {
    let is_fit = found.checks.iter().all(|check| check.problem.is_none());
    if as_json {
        let checks = found.checks.iter().map(|check| {
            json!({
                "name": check.name,
                "rule": check.rule,
                "fit": check.problem.is_none(),
                "message": check.problem,
            })
        });
        let checks: Value = checks.collect();
        println!(
            "{:#}",
            json!({"fit": is_fit, "game": found.game, "games": games, "checks": checks})
        );
    } else {
        for check in &found.checks {
            let verdict = if check.problem.is_none() {
                "ok"
            } else {
                "FAILED"
            };
            println!("{verdict:8}{}", printable(&check.rule));
            for line in printable_lines(check.problem.as_deref().unwrap_or_default()).lines() {
                println!("{:10}{line}", "");
            }
        }
        let game = printable(&found.game);
        if is_fit {
            println!("{game} is fit: every rule held in {games} random games.");
        } else {
            println!("{game} is UNFIT. Mend what failed, and check it again.");
        }
    }
    ExitCode::from(u8::from(!is_fit))
}
