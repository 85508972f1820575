//! The values in `tests/data/statistics.json`, which other programs computed.

use serde_json::{Value, from_value};

use super::{duel, mirrored, tally_of, wins};
use crate::sprt::{Model, Sprt};
use crate::{Interval, Tally};

fn cases() -> Value {
    serde_json::from_str(include_str!("../../tests/data/statistics.json")).unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: &Value) {
    let expected = expected.as_f64().unwrap();
    let near = (found - expected).abs() <= 0.001 + 0.0003 * expected.abs();
    assert!(near, "{found} is not {expected}");
}

fn tally_of_match(case: &Value) -> Tally {
    const PAIRS: [[f64; 2]; 5] = [[0.0, 0.0], [0.0, 0.5], [0.0, 1.0], [1.0, 0.5], [1.0, 1.0]];
    let counts: Vec<usize> = from_value(case["counts"].clone()).unwrap();
    let outcomes = (0..counts.len()).flat_map(|outcome| vec![outcome; counts[outcome]]);
    let mut tally = tally_of(2);
    for (outcome, deal) in outcomes.zip(0..) {
        match counts.len() {
            3 => duel(&mut tally, Some(deal), [0, 1], outcome as f64 / 2.0),
            _ => mirrored(&mut tally, deal, [0, 1], PAIRS[outcome]),
        }
    }
    tally
}

#[test]
fn a_pairing_has_the_reference_figures() {
    let half = |interval: Interval| (interval.high - interval.low) / 2.0;
    for case in cases()["matches"].as_array().unwrap() {
        let pairing = &tally_of_match(case).summary().pairings[0];
        assert_near(pairing.score.value, &case["score"]);
        assert_near(pairing.elo.value, &case["elo"]);
        assert_near(half(pairing.elo), &case["elo_error"]);
        assert_near(pairing.nelo.value, &case["nelo"]);
        assert_near(half(pairing.nelo), &case["nelo_error"]);
        assert_near(100.0 * pairing.los, &case["los_percent"]);
    }
}

#[test]
fn the_likelihood_ratio_is_the_reference_one_in_both_models() {
    for case in cases()["matches"].as_array().unwrap() {
        let tally = tally_of_match(case);
        for test in case["llr"].as_array().unwrap() {
            let sprt = Sprt {
                elo0: test["elo0"].as_f64().unwrap(),
                elo1: test["elo1"].as_f64().unwrap(),
                model: match test["model"] == "logistic" {
                    true => Model::Logistic,
                    false => Model::Normalized,
                },
                ..Sprt::default()
            };
            let (llr, _) = tally.tested_summary(&sprt).pairings[0].test.unwrap();
            assert_near(llr, &test["llr"]);
        }
    }
}

#[test]
fn ratings_are_the_reference_maximum_likelihood_ones() {
    for case in cases()["ratings"]["cases"].as_array().unwrap() {
        let table: Vec<Vec<u64>> = from_value(case["wins"].clone()).unwrap();
        let mut tally = tally_of(table.len());
        for (a, row) in table.iter().enumerate() {
            for (b, &games) in row.iter().enumerate() {
                wins(&mut tally, [a, b], games);
            }
        }
        let standings = tally.summary().standings;
        assert_eq!(standings.len(), table.len());
        for line in standings {
            let bot: usize = line.bot.parse().unwrap();
            assert_near(line.elo.value, &case["elo_mean_zero"][bot]);
        }
    }
}
