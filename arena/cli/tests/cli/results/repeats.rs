//! A game that only repeats another is no more evidence.

use serde_json::Value;

use crate::support::Scratch;

const STEADY: &str = "--game oware-abapa --opening-moves 0 --seed 1 --json";

/// Every end of an interval in a summary.
fn interval_ends(summary: &Value) -> Vec<f64> {
    let lines = ["standings", "pairings", "seats"].map(|part| summary[part].as_array().unwrap());
    let fields = lines.into_iter().flatten();
    let fields = fields.flat_map(|line| line.as_object().unwrap());
    let ends = fields.filter(|(key, _)| key.ends_with("low") || key.ends_with("high"));
    ends.map(|(_, end)| end.as_f64().unwrap()).collect()
}

#[test]
fn two_games_played_many_times_have_the_intervals_of_two_games() {
    let dir = Scratch::new();
    let run = |games: u32| {
        let bots = "builtin:simple builtin:heuristic";
        let line = format!("run {bots} {STEADY} --games {games} --out run-{games}");
        dir.arena(&line).json()
    };
    let (expected, many) = (interval_ends(&run(2)), run(400));
    assert!(expected.len() >= 12);
    assert_eq!(many["pairings"][0]["games"], 400);
    assert_eq!(many["pairings"][0]["samples"], 1);
    for summary in [many, dir.arena("stats run-400 --json").json()] {
        let ends = interval_ends(&summary);
        let is_near = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-6;
        assert!(
            ends.iter().zip(&expected).all(is_near),
            "{ends:?} {expected:?}"
        );
    }
}

#[test]
fn a_comparison_of_the_same_two_games_ends_soon_with_no_verdict() {
    let line = format!("compare builtin:heuristic builtin:simple {STEADY} --games 5000");
    let found = Scratch::new().arena(&line).json();
    assert_eq!(found["verdict"], "undecided");
    assert_eq!(found["games"], 202);
    assert!(found["notes"].to_string().contains("--opening-moves"));
}

#[test]
fn games_with_other_dice_are_never_repeats() {
    let line = "run --game ur --set pieces=1 --games 400 --seed 1 --json";
    let summary = Scratch::new().arena(line).json();
    assert_eq!(summary["pairings"][0]["samples"], 200);
}
