//! Brings what earlier releases stored up to today's format. No other code knows of those.

use arena_game_loader::AnyGame;
use serde_json::{Value, json};

/// The version of a run's folder that this arena writes.
pub const FORMAT: u64 = 3;

/// Upgrades the content of `run.json` from any earlier format.
pub fn upgrade_run(run: &mut Value) {
    if run["format"].as_u64() < Some(FORMAT) {
        if let Some(settings) = run.get_mut("settings") {
            upgrade_settings(settings);
        }
        let left_out = run.get_mut("left_out").and_then(Value::as_array_mut);
        for bot in left_out
            .into_iter()
            .flatten()
            .filter_map(Value::as_object_mut)
        {
            // Format 1 stored no name, only what the user wrote.
            if bot.get("name").is_none_or(|name| name == "") {
                bot.insert(
                    "name".into(),
                    bot.get("argument").cloned().unwrap_or_default(),
                );
            }
        }
        run["format"] = json!(FORMAT);
    }
}

/// Upgrades the settings of formats 1 and 2, which are also those of format 1 of `submission.json`.
/// They left out what they had no choice in, and a run goes on by what it began with.
pub fn upgrade_settings(settings: &mut Value) {
    let builtin = settings["game"].as_str().map(AnyGame::builtin);
    let has_chance = match builtin.filter(|_| settings["game_file"].is_null()) {
        Some(Ok(game)) => game.info().has_chance,
        // No code may run here. Only a game without chance was given random openings unasked.
        _ => settings["opening_moves"] == 0,
    };
    let Some(settings) = settings.as_object_mut() else {
        return;
    };
    settings.insert("has_chance".into(), json!(has_chance));
    settings.insert("openings".into(), json!("any"));
    settings.entry("balances_seats").or_insert(json!(false));
}
