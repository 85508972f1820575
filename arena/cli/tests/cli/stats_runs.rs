//! The tables of runs that are unfinished, damaged or grown, or that disqualified bots.

use serde_json::{Value, json};

use crate::stats::stats;
use crate::support::Scratch;

fn line_of<'a>(summary: &'a Value, bot: &str) -> &'a Value {
    let mut lines = summary["standings"].as_array().unwrap().iter();
    lines.find(|line| line["bot"] == bot).unwrap()
}

#[test]
fn a_run_whose_rows_are_gone_doubled_or_not_yet_played_says_so() {
    let dir = Scratch::new();
    let whole = dir.arena("run --game ur --games 40 --seed 1 --out run --json");
    let (whole, csv) = (whole.json(), dir.text("run/games.csv"));
    let (header, rows) = csv.split_once('\n').unwrap();
    let half: String = rows.split_inclusive('\n').step_by(2).collect();
    let check = |rows: &str, sentence: &str, counts: [u64; 3]| {
        dir.write("run/games.csv", format!("{header}\n{rows}"));
        dir.arena("stats run").ok().prints(sentence);
        let summary = dir.arena("stats run --json").prints(sentence).json();
        let found = ["unplayed", "missing", "repeated"].map(|n| &summary["incomplete"][0][n]);
        assert_eq!(found, counts);
        summary
    };
    check(&half, "20 of the 40 games that were played", [0, 20, 0]);
    check(&half.repeat(2), "20 of the 40 games", [0, 20, 20]);
    let doubled = check(&rows.repeat(2), "40 rows are duplicates", [0, 0, 40]);
    assert_eq!(doubled["standings"], whole["standings"]);

    let record = dir.bytes("run/moves.bin");
    dir.write("run/moves.bin", &record[..record.len() - 1]);
    let all_but_one: String = rows.split_inclusive('\n').take(39).collect();
    check(&all_but_one, "unfinished: it holds 39 of the 40", [1, 0, 0]);
}

#[test]
fn names_that_differ_only_in_unicode_form_are_pointed_out() {
    let csv = "bot_1,bot_2,winner\nzo\u{eb},b,b\nzoe\u{308},b,b\n";
    stats(csv, "").prints("differ only in their Unicode form");
    stats("bot_1,bot_2,winner\nAnn,b,b\nAnn.,b,b\n", "").prints("a final full stop");
}

#[test]
fn games_that_were_never_played_have_no_length_no_fault_and_no_draw() {
    let dir = Scratch::new();
    let broken = "class Bot:\n    def choose(self, turn):\n        return 99\n";
    dir.write("x.py", broken);
    dir.write("y.py", broken);
    let run = "run builtin:simple x.py y.py builtin:random --game ur --games 40 --seed 1";
    let played = dir.arena(&format!("{run} --out run --json")).json();
    let games = dir.rows("run/games.csv");
    let turns = games.iter().filter(|game| game["end"] != "disqualified");
    let turns: Vec<f64> = turns.map(|game| game["turns"].parse().unwrap()).collect();
    let mean = turns.iter().sum::<f64>() / turns.len() as f64;
    assert!(turns.len() < games.len());
    dir.arena("stats run")
        .prints(&format!("of {mean:.1} turns"));

    for summary in [played, dir.arena("stats run --json").json()] {
        for bot in ["x", "y"] {
            let is_forfeit = |game: &&_| is_played_forfeit(game, bot);
            let line = line_of(&summary, bot);
            assert_eq!(line["faults"], games.iter().filter(is_forfeit).count());
            assert_eq!(line["status"], "disqualified");
            assert_eq!(line["score"], 0.0, "{bot}");
        }
    }
}

fn is_played_forfeit(game: &crate::support::Row, bot: &str) -> bool {
    game["at_fault"] == bot && game["end"] != "disqualified"
}

#[test]
fn a_lead_that_rounds_to_nothing_has_no_sign() {
    let csv = "bot_1,bot_2,score_1,score_2\na,b,0.4999,0.5001\n";
    let table = stats(csv, "").ok().prints(" 0 [-").stdout;
    assert!(
        !table.contains("-0 ") && !table.contains("-0.0 "),
        "{table}"
    );
}

#[test]
fn a_retired_build_takes_no_rank_and_options_are_shown() {
    let dir = Scratch::new();
    let flags = "--game ur --games 20 --seed 1 --out run";
    dir.arena(&format!("run builtin:simple builtin:random {flags}"))
        .ok();
    let run = format!("run builtin:random builtin:expectimax:depth=1 {flags}");
    dir.arena(&run).ok().prints("expectimax (depth=1)");
    let summary = dir.arena("stats run --json").json();
    let lines = summary["standings"].as_array().unwrap().iter();
    let lines: Vec<_> = lines
        .map(|l| json!([l["rank"], l["bot"], l["options"]]))
        .collect();
    let expected = json!([
        [1, "expectimax", "depth=1"],
        [2, "random", ""],
        [null, "simple", ""]
    ]);
    assert_eq!(json!(lines), expected);
    let rows = dir.rows("run/standings.csv");
    assert_eq!([&rows[0]["options"], &rows[2]["rank"]], ["depth=1", ""]);
    assert_eq!(dir.rows("run/pairings.csv")[1]["options_b"], "depth=1");
}
