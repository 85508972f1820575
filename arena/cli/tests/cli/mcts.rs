//! The `mcts` bot, as a built plugin.

use crate::support::Scratch;

#[test]
fn mcts_beats_the_heuristic_in_the_games_without_chance() {
    let dir = Scratch::with_bots(&["mcts", "heuristic"]);
    for game in ["quoridor", "oware", "oware-abapa"] {
        let bots = "mcts.so:nodes=200 heuristic.so";
        let run = format!("run {bots} --game {game} --games 6 --seed 1 --strict --out {game}");
        dir.arena(&run).ok();
        let games = dir.rows(&format!("{game}/games.csv"));
        let wins = games.iter().filter(|row| row["winner"] == "mcts");
        assert!(wins.count() >= 5, "{games:?}");
    }
}

#[test]
fn mcts_repeats_at_a_table_of_three_and_a_clock_leaves_given_nodes_alone() {
    let dir = Scratch::with_bots(&["mcts", "heuristic"]);
    let run = "run mcts.so:nodes=30 heuristic.so builtin:random \
               --game dominoes --set players=3 --games 12 --seed 1 --strict";
    dir.arena(&format!("{run} --out free")).ok();
    dir.arena(&format!("{run} --out timed --move-time 20s"))
        .ok();
    assert_eq!(dir.rows("free/games.csv").len(), 12);
    assert_eq!(dir.text("free/games.csv"), dir.text("timed/games.csv"));
}
