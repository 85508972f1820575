//! Ratings of results that are easy to misread.

use serde_json::Value;

use crate::stats::stats;
use crate::support::Scratch;

fn standings(file: &str, flags: &str) -> Vec<Value> {
    let summary = stats(file, &format!("--json {flags}")).json();
    summary["standings"].as_array().unwrap().clone()
}

/// Ann wins all three. `game` writes one from Black, White and the discs, with Black's first.
fn othello(game: fn(&str, &str, &str) -> String) -> String {
    game("Ann", "Ben", "40-24") + &game("Ben", "Ann", "10-54") + &game("Ann", "Ben", "13-0")
}

#[test]
fn a_count_of_othello_discs_gives_black_first() {
    let archive =
        othello(|b, w, r| format!("[Black \"{b}\"]\n[White \"{w}\"]\n[Result \"{r}\"]\n"));
    let with_moves = othello(|b, w, r| {
        format!("[White \"{w}\"]\n[Black \"{b}\"]\n[Result \"{r}\"]\n\n1. F5 D6\n2. C3 {r}\n\n")
    });
    let sheet = "Black,White,Result\n".to_owned() + &othello(|b, w, r| format!("{b},{w},{r}\n"));
    let unclear =
        othello(|b, w, r| format!("[White \"{w}\"]\n[Black \"{b}\"]\n[Result \"{r}\"]\n"));
    let black_first = "--columns a=Black,b=White,result=Result";
    stats(&unclear, "").exits(2).warns(black_first);
    for (file, flags) in [
        (&archive, ""),
        (&archive, black_first),
        (&with_moves, ""),
        (&sheet, ""),
        (&unclear, black_first),
    ] {
        let first = &standings(file, flags)[0];
        assert_eq!(first["bot"], "Ann", "{file}");
        assert_eq!(first["score"], 1.0, "{file}");
    }
}

#[test]
fn unknown_players_are_not_one_bot() {
    let file = "White,Black,Result\nAnn,Ben,1-0\n???,Ann,1-0\nBen,\"?, ?\",1-0\n";
    stats(file, "").ok().warns("2 such games are left out");
    assert_eq!(standings(file, "").len(), 2);
}

#[test]
fn ratings_add_up_to_zero_even_when_results_are_one_sided() {
    let games = "a,b,a\na,c,a\nb,c,b\nb,c,b\nb,c,c\n".repeat(20);
    let lines = standings(&format!("bot_1,bot_2,winner\n{games}"), "");
    let elos: Vec<f64> = lines.iter().map(|l| l["elo"].as_f64().unwrap()).collect();
    assert!(elos[0] > elos[1] && elos[1] > elos[2], "{elos:?}");
    assert!(elos.iter().sum::<f64>().abs() < 1e-6, "{elos:?}");
}

#[test]
fn runs_of_two_games_or_two_builds_are_not_rated_as_one() {
    let dir = Scratch::new();
    for (out, answer, game) in [("a", "0", "ur"), ("b", "0", "kalah"), ("c", "1", "ur")] {
        dir.write(
            "mine.py",
            format!("class Bot:\n def choose(self, turn): return {answer}"),
        );
        dir.arena(&format!(
            "run mine.py builtin:random --game {game} --games 2 --out {out}"
        ))
        .ok();
    }
    dir.arena("stats a b")
        .exits(2)
        .warns("differ in their game");
    dir.arena("stats a c")
        .exits(2)
        .warns("mine is not the same build");
}
