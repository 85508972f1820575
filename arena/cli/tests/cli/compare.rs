//! `arena compare`.

use crate::support::Scratch;

const SIMPLE_V_RANDOM: &str = "compare builtin:simple builtin:random --game ur --seed 1";

fn games_csv(dir: &Scratch, run: &str) -> String {
    dir.text(&format!("{run}/games.csv"))
}

#[test]
fn a_stronger_bot_is_called_better_in_a_sentence_with_the_bounds() {
    let dir = Scratch::new();
    let ran = dir.arena(&format!("{SIMPLE_V_RANDOM} --sprt 0,20")).ok();
    assert!(
        ran.stdout
            .starts_with("simple is stronger than random: it scores 9"),
        "{ran:?}"
    );
    ran.prints("simple is better than random")
        .prints("bounds 0 and 20 logistic Elo");
}

#[test]
fn a_weaker_bot_is_not_better_and_the_figures_are_its_own() {
    let line = "compare builtin:random builtin:simple --game ur --seed 1 --json";
    let flags = "--sprt -30,10 --sprt-model normalized";
    let result = Scratch::new().arena(&format!("{line} {flags}")).json();
    assert_eq!([&result["a"], &result["verdict"]], ["random", "not_better"]);
    assert!(result["score"].as_f64().unwrap() < 0.3);
    assert_eq!(result["sprt"]["model"], "normalized");
}

#[test]
fn it_stops_at_the_first_pair_that_decides_on_any_number_of_threads() {
    let dir = Scratch::new();
    let compare = |flags| {
        dir.arena(&format!("{SIMPLE_V_RANDOM} --json {flags}"))
            .json()
    };
    let result = compare("--out one --threads 1 --batch 1");
    assert_eq!(result, compare("--out four --threads 4"));
    let csv = games_csv(&dir, "one");
    assert_eq!(csv, games_csv(&dir, "four"));

    let pairing = |input| {
        dir.arena(&format!("stats {input} --sprt 0,5 --json"))
            .json()
    };
    let stored = &pairing("one")["pairings"][0];
    for field in ["games", "elo", "llr", "verdict"] {
        assert_eq!(stored[field], result[field]);
    }
    let lines: Vec<_> = csv.lines().collect();
    dir.write("less.csv", lines[..lines.len() - 2].join("\n"));
    assert_eq!(pairing("less.csv")["pairings"][0]["verdict"], "undecided");
}

#[test]
fn it_is_undecided_when_the_games_run_out() {
    let line = "compare builtin:random builtin:random --game ur --seed 1 --games 21 --json";
    let result = Scratch::new().arena(line).json();
    assert_eq!(
        [&result["b"], &result["verdict"]],
        ["random#2", "undecided"]
    );
    assert_eq!(result["games"], 21);
}

#[test]
fn a_stored_comparison_goes_on_only_with_the_same_bots_in_the_same_order() {
    let dir = Scratch::new();
    let compare = |flags| {
        dir.arena(&format!("{SIMPLE_V_RANDOM} --json {flags}"))
            .json()
    };
    let early = compare("--out grown --sprt 0,50");
    assert_eq!(
        compare("--out grown --sprt 0,10"),
        compare("--out fresh --sprt 0,10")
    );
    assert_eq!(games_csv(&dir, "grown"), games_csv(&dir, "fresh"));
    assert_eq!(compare("--out grown --sprt 0,50")["games"], early["games"]);
    let swapped = "compare builtin:random builtin:simple --game ur --out grown";
    dir.arena(swapped).exits(2).warns("another order");
}

#[test]
fn copies_of_the_old_bot_fill_the_other_seats() {
    let dir = Scratch::new();
    let bots = "builtin:simple builtin:random --game dominoes --set players=3";
    let line = format!("compare {bots} --seed 1 --sprt 0,150 --out run --json");
    let result = dir.arena(&line).json();
    assert_eq!(result["verdict"], "not_better");
    assert_eq!(result["games"].as_u64().unwrap() % 3, 0);
    assert!(games_csv(&dir, "run").contains(",simple,random,random#2,"));
}

#[test]
fn a_bot_that_cannot_play_is_named() {
    let ran = Scratch::new().arena("compare gone.so builtin:random --game ur");
    ran.exits(2).warns("gone.so");
}
