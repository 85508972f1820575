//! Tuning finds the best of whole numbers, switches and choices, wherever it starts.

use serde_json::json;

use crate::support::Scratch;

/// Each option that is not at its best makes the bot slip into random moves more often.
const BOT: &str = r#"
#include <stdlib.h>
#include <string.h>
#include "arena.h"

static int slips;

static void *load(const arena_setup *setup, arena_failure *failure) {
    (void)failure;
    for (uint32_t i = 0; i < setup->bot_option_count; i++) {
        const char *key = setup->bot_options[i].key, *value = setup->bot_options[i].value;
        if (!strcmp(key, "depth")) slips += atoi(value) == 2 ? 0 : 45;
        if (!strcmp(key, "mode")) slips += (int[]){20, 45, 45, 0, 45}[atoi(value)];
        if (!strcmp(key, "style")) slips += strcmp(value, "sly") ? 45 : 0;
        if (!strcmp(key, "width")) slips += atoi(value) > 14 ? 100 : 7 * (14 - atoi(value));
    }
    return NULL;
}

static uint32_t choose(const arena_ur_turn *turn) {
    int has_slipped = (int)arena_rng_below(turn->rng, 100) < slips;
    return has_slipped ? arena_rng_below(turn->rng, turn->move_count) : 0;
}

ARENA_EXPORT(ur, choose, load);
"#;

#[test]
fn the_best_value_is_found_from_a_bad_start_and_labels_the_tuned_bot() {
    let dir = Scratch::new();
    dir.write("picky/bot.c", BOT);
    dir.arena("build picky").ok();
    let cases = [
        ("depth=1..2@1", 1000, json!({"depth": 2})),
        ("mode=0..4@0", 4000, json!({"mode": 3})),
        (
            "style=bold,sly,safe --param depth=1..3@3",
            8000,
            json!({"style": "sly", "depth": 2}),
        ),
        ("width=0..15@0", 24000, json!({"width": 14})),
    ];
    for (number, (parameters, games, best)) in cases.into_iter().enumerate() {
        let flags = format!("--games {games} --test-games 2 --seed 1 --out run-{number} --json");
        let line = format!("tune picky.so --game ur --set pieces=4 --param {parameters} {flags}");
        assert_eq!(dir.arena(&line).json()["best"], best);
    }
    let stats = dir.arena("stats run-0 --json").json();
    let mut lines = stats["standings"].as_array().unwrap().iter();
    assert_eq!(
        lines.find(|line| line["bot"] == "tuned").unwrap()["options"],
        "depth=2"
    );
    for row in dir.rows("run-0/standings.csv") {
        let is_better = ["tuned", "plus"].contains(&&*row["bot"]);
        assert_eq!(
            row["options"],
            if is_better { "depth=2" } else { "depth=1" }
        );
    }
}
