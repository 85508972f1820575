//! The `negamax` bot.

use crate::support::Scratch;

#[test]
fn negamax_beats_the_heuristic_in_quoridor_and_both_owares() {
    let dir = Scratch::new();
    for game in ["quoridor", "oware", "oware-abapa"] {
        let bots = "negamax:nodes=500 heuristic";
        dir.arena(&format!(
            "run {bots} --game {game} --games 6 --seed 1 --strict --out {game}"
        ))
        .ok();
        let games = dir.rows(&format!("{game}/games.csv"));
        let wins = games.iter().filter(|row| row["winner"] == "negamax");
        assert!(wins.count() >= 5, "{games:?}");
    }
}

#[test]
fn a_clock_does_not_deepen_a_search_whose_depth_is_given() {
    let dir = Scratch::with_bots(&["negamax"]);
    let run = "run negamax.so:eval=reference,depth=2 negamax.so:depth=3,name=other \
               --game quoridor --set size=5 --games 4 --seed 1 --strict";
    dir.arena(&format!("{run} --out free")).ok();
    dir.arena(&format!("{run} --out timed --move-time 20s"))
        .ok();
    assert_eq!(dir.text("free/games.csv"), dir.text("timed/games.csv"));
}

#[test]
fn the_reference_evaluation_is_for_quoridor_alone() {
    let dir = Scratch::with_bots(&["negamax"]);
    let ran = dir.arena("run negamax.so:eval=reference builtin:random --game oware");
    ran.exits(2).warns("`eval=reference` is not allowed");
}
