//! The `expectimax` and `perfect` plugins.

use crate::support::Scratch;

#[test]
fn perfect_gives_nothing_away_and_plays_only_from_a_sound_table() {
    let dir = Scratch::with_bots(&["perfect"]);
    let run = |out: &str| {
        let bots = "perfect.so builtin:simple builtin:random";
        dir.arena(&format!(
            "run {bots} --game ur --set pieces=2 --games 100 --out {out}"
        ))
        .ok()
    };
    run("missing").warns("`arena solve ur --set pieces=2`");
    assert!(!dir.text("missing/games.csv").contains("perfect"));

    dir.arena("solve ur --set pieces=2").ok();
    run("sound");
    let best = &dir.arena("review sound --json").json()["bots"][0];
    assert_eq!(best["bot"], "perfect");
    assert_eq!([&best["games"], &best["loss_per_game"]], [200.0, 0.0]);

    let mut table = dir.bytes("data/ur-2.table");
    table[20_000] ^= 1;
    dir.write("data/ur-2.table", table);
    run("damaged").warns("checksum");
    assert!(!dir.text("damaged/games.csv").contains("perfect"));
}

#[test]
fn expectimax_gives_away_less_the_deeper_it_looks() {
    let dir = Scratch::with_bots(&["expectimax"]);
    dir.arena("solve ur --set pieces=2").ok();
    let bots = "expectimax.so:depth=3,name=deep expectimax.so:nodes=1,name=shallow";
    let flags = "--game ur --set pieces=2 --games 60 --seed 1 --out run";
    dir.arena(&format!("run builtin:simple {bots} {flags}"))
        .ok();
    let review = dir.arena("review run --json").json();
    assert_eq!(
        [0, 1, 2].map(|rank| &review["bots"][rank]["bot"]),
        ["deep", "shallow", "simple"]
    );
}

#[test]
fn expectimax_overwhelms_simple_with_no_table() {
    let dir = Scratch::with_bots(&["expectimax"]);
    let line = "run expectimax.so builtin:simple --game ur --games 60 --seed 1 --json";
    let pairing = &dir.arena(line).json()["pairings"][0];
    assert!(pairing["score"].as_f64().unwrap() > 0.9, "{pairing}");
}
