//! `arena tune`, on a bot whose best options are known.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::formats::assert_repeats;
use crate::support::{Ran, Scratch};

const SMALL_UR: &str = "--game ur --set pieces=3 --seed 1";

/// Holds `tunable.so`, whose best options are `x0=80` and `x1=54.3`.
fn scratch() -> Scratch {
    let dir = Scratch::new();
    dir.write("tunable/bot.c", include_str!("../fixtures/tunable.c"));
    dir.arena("build tunable").ok();
    dir
}

#[test]
fn it_finds_a_known_optimum_and_proves_it_on_fresh_deals() {
    let dir = scratch();
    let tune =
        "tune tunable.so --param x0=0..100@20 --param x1=0.0..100.0@10 --games 12800 --sprt 0,30";
    let result = dir
        .arena(&format!("{tune} {SMALL_UR} --out run --json"))
        .json();
    let (x0, x1) = (
        result["best"]["x0"].as_i64().unwrap(),
        result["best"]["x1"].as_f64().unwrap(),
    );
    assert!((x0 - 80).abs() < 15 && (x1 - 54.3).abs() < 15.0, "{result}");
    assert_eq!(result["verdict"], "better");
    assert!(
        result["elo_low"].as_f64() > Some(0.0)
            && result["elo"].as_f64() < result["elo_high"].as_f64()
    );

    let rows = dir.rows("run/games.csv");
    let (trials, test) = rows.split_at(12_800);
    assert!(
        test.iter()
            .all(|row| row["deal"].parse::<u32>().unwrap() >= 6400
                && ["tuned", "start"].contains(&&*row["bot_1"]))
    );
    assert!(
        trials
            .iter()
            .all(|row| row["deal"].parse::<u32>().unwrap() < 6400)
    );
    for game in [0, 12_801] {
        dir.arena(&format!("replay run {game} --rerun --no-boards"))
            .ok()
            .prints("exactly as it did");
    }
    dir.duel(
        result["argument"].as_str().unwrap(),
        "--game ur --games 2 --strict",
    )
    .ok();
}

#[test]
fn it_repeats_and_resumes_against_opponents_with_the_luck_taken_out() {
    let dir = scratch();
    dir.arena("solve ur --set pieces=3").ok();
    let tune = format!(
        "tune tunable.so:x1=50 --param x0=0..100 --against builtin:simple --against builtin:random --games 64 {SMALL_UR}"
    );
    let ran = dir.arena(&format!("{tune} --threads 1 --out run")).ok();
    ran.prints("x0 went from 50 to")
        .prints("takes the luck out")
        .prints("tunable.so:x1=50,x0=");
    assert_repeats(&dir, &tune, "tuning.json");
    let paths: serde_json::Value = serde_json::from_str(&dir.text("run/tuning.json")).unwrap();
    assert_eq!(
        (&paths["games"], &paths["parameters"][0]["values"][0]),
        (&json!([0, 16, 32, 48, 64]), &json!(50.0))
    );
}

#[test]
fn it_tunes_a_python_bot_at_a_table_of_three() {
    let dir = Scratch::new();
    let bot = "class Bot:\n    def __init__(self, pick=0):\n        self.pick = pick\n    def choose(self, turn):\n        return self.pick % len(turn.moves)\n";
    dir.write("bot.py", bot);
    let result = dir.arena("tune bot.py:pick=9,name=x --param pick=0..3 --game dominoes --set players=3 --games 12 --test-games 3 --strict --json").json();
    assert!((0..=3).contains(&result["best"]["pick"].as_i64().unwrap()));
    assert_eq!(result["games"], 3);
    let pasted = format!("bot.py:pick={},name=x", result["best"]["pick"]);
    assert_eq!(result["argument"], pasted);
}

#[test]
fn a_python_bots_trials_share_its_imports_and_each_has_its_own_options() {
    let dir = Scratch::new();
    dir.write("lib/pandas.py", "import os\nIMPORT = os.urandom(8).hex()");
    let bot = "import pandas
class Bot:
    def __init__(self, x=0.5): self.x = x
    def on_game_over(self, result): print(pandas.IMPORT, self.x)
    def choose(self, turn): return 0
";
    dir.write("mine/bot.py", bot);
    let line = format!(
        "tune mine/bot.py --param x=0.0..1.0 {SMALL_UR} --games 16 --test-games 2 --threads 1 --out run"
    );
    Ran::from(dir.command(&line).env("PYTHONPATH", dir.path("lib"))).ok();

    let log = dir.text("run/logs/plus.log");
    let (imports, values): (BTreeSet<_>, Vec<_>) =
        log.lines().filter_map(|line| line.split_once(' ')).unzip();
    assert_eq!(imports.len(), 1);
    let manifest: Value = serde_json::from_str(&dir.text("run/run.json")).unwrap();
    // Each of the 8 trials has 2 games.
    let trials = &manifest["tables"].as_array().unwrap()[..8];
    let planned = trials
        .iter()
        .flat_map(|trial| [trial["options"][0]["x"].as_str().unwrap(); 2]);
    let numbers =
        |texts: Vec<&str>| -> Vec<f64> { texts.iter().map(|text| text.parse().unwrap()).collect() };
    assert_eq!(numbers(values), numbers(planned.collect()));
}

#[test]
fn a_parameter_that_the_bot_rejects_is_an_error_before_any_game() {
    let dir = scratch();
    for (flags, words) in [
        ("--param y=0..1", "the options are x0"),
        ("--param x0=0..101", "does not load with x0=101"),
        ("--param x0=5..1", "LOW must be below HIGH"),
        ("--param x0=0..9 --param x0=0..8", "named twice"),
        ("--param x0=0..9 --games 7", "raise --games"),
        ("--param x0=0..9 --against gone.so", "no such file"),
    ] {
        dir.arena(&format!("tune tunable.so {flags} --game ur --out run"))
            .exits(2)
            .warns(words);
        assert!(!dir.path("run").exists());
    }
}
