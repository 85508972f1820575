//! The house bots that are compiled in, and the games that came with them.

use crate::support::Scratch;

#[test]
fn every_built_in_bot_plays_the_games_of_its_plugin() {
    for (bot, options, game) in [
        ("random", "", "othello"),
        ("simple", "", "kalah"),
        ("heuristic", "", "connect-four"),
        ("expectimax", ":depth=1", "ur"),
        ("negamax", ":depth=2", "othello"),
        ("mcts", ":nodes=20", "dominoes"),
        ("neural", ":plies=0", "backgammon"),
        ("perfect", "", "ur --set pieces=1"),
    ] {
        let dir = Scratch::with_bots(&[bot]);
        if bot == "perfect" {
            dir.arena("solve ur --set pieces=1").ok();
        }
        for (out, source) in [("a", format!("{bot}.so")), ("b", format!("builtin:{bot}"))] {
            let bots = format!("{source}{options} builtin:random:name=other");
            dir.arena(&format!(
                "run {bots} --game {game} --games 6 --seed 1 --strict --out {out}"
            ))
            .ok();
        }
        assert_eq!(dir.text("a/games.csv"), dir.text("b/games.csv"), "{bot}");
        assert_eq!(dir.bytes("a/moves.bin"), dir.bytes("b/moves.bin"), "{bot}");
    }
}

#[test]
fn a_bare_house_name_is_the_built_in_bot_unless_a_file_could_be_meant() {
    let dir = Scratch::new();
    let run = "run heuristic expectimax:depth=1 --game ur --games 2 --strict";
    dir.arena(run).ok().prints("expectimax");
    dir.write("heuristic.py", "");
    dir.arena(run).exits(2).warns("did you mean heuristic.py?");
}

#[test]
fn a_built_in_bot_names_the_games_that_it_plays() {
    let ran = Scratch::new().arena("check neural --game kalah");
    ran.exits(1).prints("does not play kalah, only backgammon");
}

#[test]
fn heuristic_beats_random_and_the_searchers_beat_it_in_the_course_games() {
    let dir = Scratch::new();
    for game in ["connect-four", "othello", "kalah"] {
        for (strong, rest) in [
            ("heuristic", " random"),
            ("mcts", " heuristic"),
            ("negamax", ":nodes=1000 heuristic"),
        ] {
            let out = format!("{game}-{strong}");
            dir.arena(&format!(
                "run {strong}{rest} --game {game} --games 20 --seed 1 --out {out}"
            ))
            .ok();
            let games = dir.rows(&format!("{out}/games.csv"));
            let wins = games.iter().filter(|row| row["winner"] == strong).count();
            assert!(wins >= 13, "{strong} won {wins} of 20 at {game}");
        }
    }
}

#[test]
fn a_pass_counts_in_perft_and_may_be_left_out_of_a_list_of_moves() {
    let dir = Scratch::new();
    let position = "--game othello --position \
                    xo....../......../......../...xx.../...xx.../......../......../xo....../o";
    dir.arena(&format!("perft {position} --depth 2"))
        .ok()
        .prints("depth 2: 2");
    for after in ["c1 c8", "pass c1 PASS c8"] {
        dir.arena(&format!("moves {position} --after '{after}'"))
            .ok()
            .prints("over");
    }
}
