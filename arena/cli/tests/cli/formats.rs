//! Swiss and knockout tournaments.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::support::Scratch;

const FIVE: &str = "builtin:random:name=a builtin:random:name=b builtin:random:name=c builtin:random:name=d builtin:simple";

fn matches(result: &Value) -> impl Iterator<Item = &Value> {
    let rounds = result["rounds"].as_array().unwrap();
    rounds
        .iter()
        .flat_map(|round| round["matches"].as_array().unwrap())
}

/// Asserts that a run gives the same files on other threads, and after losing the end of its record.
pub fn assert_repeats(dir: &Scratch, run: &str, file: &str) {
    dir.arena(&format!("{run} --threads 3 --out again")).ok();
    let files = |out: &str| (dir.results(out), dir.text(&format!("{out}/{file}")));
    assert_eq!(files("run"), files("again"));
    let record = dir.bytes("again/moves.bin");
    for kept in [record.len() / 5, record.len() * 3 / 5] {
        dir.write("again/moves.bin", &record[..kept]);
        fs::remove_file(dir.path("again/games.csv")).unwrap();
        dir.arena(&format!("{run} --out again")).ok();
        assert_eq!(files("run"), files("again"));
    }
    dir.arena(&format!("{run} --out again"))
        .ok()
        .warns("Played 0 games");
}

#[test]
fn a_swiss_repeats_no_pairing_no_bye_and_no_deal() {
    let dir = Scratch::new();
    let run = format!("run {FIVE} --game ur --games 20 --seed 1 --format swiss --rounds 3");
    let result = dir
        .arena(&format!("{run} --threads 1 --out run --json"))
        .json();
    let pairs =
        matches(&result).map(|each| BTreeSet::from([each["a"].as_str(), each["b"].as_str()]));
    assert_eq!(pairs.collect::<BTreeSet<_>>().len(), 9);
    assert_eq!(
        (&result["places"][0]["bot"], &result["places"][0]["points"]),
        (&json!("simple"), &json!(3.0))
    );
    let deals: BTreeSet<_> = dir
        .rows("run/games.csv")
        .into_iter()
        .map(|row| row["deal"].clone())
        .collect();
    assert_eq!((deals.len(), &result["games"]), (30, &json!(120)));
    assert_repeats(&dir, &run, "rounds.json");
    dir.arena("replay run 119 --rerun --no-boards")
        .ok()
        .prints("exactly as it did");
}

#[test]
fn a_knockout_gives_byes_to_the_best_seeds_and_has_one_winner() {
    let dir = Scratch::new();
    let run = format!("run {FIVE} --game ur --games 20 --seed 1 --format knockout");
    let result = dir
        .arena(&format!("{run} --threads 1 --out run --json"))
        .json();
    let byes = matches(&result).filter(|each| each["b"].is_null());
    assert_eq!(
        byes.map(|each| &each["a"]).collect::<Vec<_>>(),
        ["a", "b", "c"]
    );
    let places = result["places"].as_array().unwrap();
    assert_eq!(
        places.iter().map(|line| &line["place"]).collect::<Vec<_>>(),
        [1, 2, 3, 3, 5]
    );
    assert_eq!(places[0]["bot"], "simple");
    assert_repeats(&dir, &run, "rounds.json");
    dir.arena(&format!("{run} --out run"))
        .ok()
        .prints("simple wins")
        .prints("a bye");
}

#[test]
fn a_level_match_goes_on_with_mirror_games_and_then_to_the_better_seed() {
    let dir = Scratch::new();
    let twins =
        "run builtin:simple:name=a builtin:simple:name=b --game ur --games 2 --format knockout";
    dir.arena(&format!("{twins} --out twins"))
        .ok()
        .prints("a goes through as the better seed")
        .warns("holds all 128");

    let rivals = "run builtin:random:name=a builtin:random:name=b --game ur --games 2 --format knockout --json";
    let finals = (1..=8).map(|seed| {
        matches(
            &dir.arena(&format!("{rivals} --seed {seed} --out {seed}"))
                .json(),
        )
        .next()
        .unwrap()
        .clone()
    });
    let broken: Vec<Value> = finals.filter(|each| each["tie_break_games"] != 0).collect();
    assert!(!broken.is_empty());
    for each in broken {
        assert_eq!(
            each["winner"] == "a",
            each["score_a"].as_f64() > each["score_b"].as_f64()
        );
    }
}

#[test]
fn what_a_format_cannot_do_is_refused() {
    let dir = Scratch::new();
    dir.arena(&format!(
        "run {FIVE} --game ur --games 2 --format knockout --out run"
    ))
    .ok();
    for (flags, words) in [
        (
            "--game ur --format swiss --rounds 6 --out other",
            "at most 5",
        ),
        ("--game ur --rounds 2", "--rounds is for --format swiss"),
        (
            "--game ur --format knockout --gauntlet a",
            "part of a round robin",
        ),
        ("--game dominoes --set players=3 --format swiss", "3 seats"),
        (
            "--game ur --games 2 --out run",
            "--format knockout, not round-robin",
        ),
        (
            "builtin:random --game ur --games 2 --format knockout --out run",
            "other bots",
        ),
    ] {
        dir.arena(&format!("run {FIVE} {flags}"))
            .exits(2)
            .warns(words);
    }
}
