//! `arena stats`: its figures and sentences.

use std::fmt::Write;

use serde_json::Value;

use crate::support::{Ran, Scratch};

/// Runs `arena stats` on a file with this content.
pub fn stats(csv: impl AsRef<[u8]>, flags: &str) -> Ran {
    let dir = Scratch::new();
    dir.write("in.csv", csv);
    dir.arena(&format!("stats in.csv {flags}"))
}

/// Games of `new` against `old`: three counts of single games, or five of pairs.
fn match_csv(counts: &[u64]) -> String {
    let mut csv = String::from("deal,bot_1,bot_2,score_1,score_2\n");
    let halves = (0..counts.len()).flat_map(|halves| vec![halves; counts[halves] as usize]);
    for (deal, halves) in halves.enumerate() {
        let first = halves.min(2) as f64 / 2.0;
        writeln!(csv, "{deal},new,old,{first},{}", 1.0 - first).unwrap();
        if counts.len() == 5 {
            let second = halves as f64 / 2.0 - first;
            writeln!(csv, "{deal},old,new,{},{second}", 1.0 - second).unwrap();
        }
    }
    csv
}

#[test]
fn the_reference_matches_are_reproduced() {
    let cases: Value =
        serde_json::from_str(include_str!("../../../stats/tests/data/statistics.json")).unwrap();
    let number = |value: &Value| value.as_f64().unwrap();
    // Each case takes one of its three tests; the unit tests take them all.
    for (index, case) in cases["matches"].as_array().unwrap().iter().enumerate() {
        let counts: Vec<u64> = serde_json::from_value(case["counts"].clone()).unwrap();
        let test = &case["llr"][index % 3];
        let (elo0, elo1, model) = (&test["elo0"], &test["elo1"], &test["model"]);
        let flags = format!("--json --sprt {elo0},{elo1} --sprt-model {model}");
        let found = &stats(match_csv(&counts), &flags).json()["pairings"][0];
        assert_eq!([&found["a"], &found["b"]], ["new", "old"]);
        let error = (number(&found["elo_high"]) - number(&found["elo_low"])) / 2.0;
        for (found, expected) in [
            (number(&found["elo"]), &case["elo"]),
            (error, &case["elo_error"]),
            (number(&found["nelo"]), &case["nelo"]),
            (100.0 * number(&found["los"]), &case["los_percent"]),
            (number(&found["llr"]), &test["llr"]),
        ] {
            assert!((found - number(expected)).abs() < 0.01, "{found} in {case}");
        }
    }
}

#[test]
fn the_tables_show_intervals_lengths_points_faults_and_seats() {
    let csv = "bot_1,bot_2,winner,points_1,points_2,turns,end,at_fault\n\
        a,b,a,7,2,100,normal,\nb,a,a,3,7,120,normal,\na,b,b,1,0,20,crash,a\n";
    let ran = stats(csv, "").ok().prints("66.7 [").prints("80.0 (20-120)");
    ran.prints("a v b").prints("seat 1 wins 50.0");
    let best = &stats(csv, "--json").json()["standings"][0];
    assert_eq!([&best["points_mean"], &best["faults"]], [5.0, 1.0]);
}

#[test]
fn close_ranks_and_groups_that_never_met_are_named() {
    let csv = "bot_1,bot_2,winner\na,b,a\nb,a,b\nc,d,c\nc,d,d\n";
    stats(csv, "")
        .prints("a and b (ranks 1 and 2) cannot be told apart")
        .prints("never met")
        .prints("(a and b) and (c and d)");
}

#[test]
fn mirror_games_are_one_sample_however_the_rows_are_sorted() {
    let csv = match_csv(&[20, 5, 100, 5, 30]);
    let mut lines: Vec<_> = csv.lines().collect();
    lines[1..].sort_by_key(|line| line.split_once(',').unwrap().1);
    let sorted = stats(lines.join("\n"), "--json --sprt 0,5").json();
    assert_eq!(sorted["pairings"][0]["samples"], 160);
    assert_eq!(sorted, stats(csv, "--json --sprt 0,5").json());
}

#[test]
fn loose_files_have_unrelated_deals_and_a_file_named_twice_counts_once() {
    let dir = Scratch::new();
    for name in ["a.csv", "b.csv"] {
        dir.write(name, match_csv(&[0, 0, 0, 0, 1]));
    }
    let ran = dir.arena("stats a.csv b.csv ./a.csv --json");
    let pairing = &ran.warns("named twice").json()["pairings"][0];
    assert_eq!([&pairing["games"], &pairing["samples"]], [4, 2]);
}

#[test]
fn a_wrong_test_is_refused_with_its_rule() {
    let refuses = |flags, rule| stats(match_csv(&[1, 1, 1]), flags).exits(2).warns(rule);
    refuses("--sprt 5,0", "below the second");
    refuses("--sprt 5", "two numbers");
    refuses("--sprt nan,5", "from -1000 to 1000");
    refuses("--sprt-model bayes", "normalized");
    refuses("--alpha 0", "above 0");
}

#[test]
fn a_run_is_summed_up_as_it_was_when_played() {
    let dir = Scratch::new();
    let played = dir
        .arena("run --game ur --games 41 --out run --json")
        .json();
    assert!(played["standings"][0]["think_ms"].is_number());
    assert_eq!(dir.arena("stats run --json").json(), played);
}

#[test]
fn runs_share_their_samples_only_if_they_share_a_seed() {
    let dir = Scratch::new();
    for (out, seed) in [("a", 1), ("again", 1), ("b", 2)] {
        dir.arena(&format!(
            "run --game ur --games 20 --seed {seed} --out {out}"
        ))
        .ok();
    }
    let pairing = |runs| dir.arena(&format!("stats {runs} --json")).json()["pairings"][0].take();
    assert_eq!(pairing("a b")["samples"], 20);
    let twice = pairing("a again/games.csv");
    assert_eq!([&twice["games"], &twice["samples"]], [40, 10]);
    assert_eq!(twice["score_low"], pairing("a")["score_low"]);
}

#[test]
fn the_unfinished_last_row_of_a_run_is_named_and_left_out() {
    let dir = Scratch::new();
    dir.arena("run --game ur --games 4 --out run").ok();
    let csv = dir.text("run/games.csv") + "4,2,rand";
    dir.write("run/games.csv", &csv);
    let ran = dir.arena("stats run --json").warns("line 6: this last row");
    assert_eq!(ran.json()["games"], 4);
    stats(csv, "").exits(2).warns("line 6");
}
