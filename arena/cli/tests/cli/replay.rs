//! `arena replay`.

use std::fs;
use std::process::Command;

use crate::support::{Ran, Scratch, repository};

/// Builds `talker.so`, which returns this C expression as its move.
pub fn build_talker(dir: &Scratch, choice: &str) {
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", &format!("-DCHOICE=({choice})"), "-o"]);
    cc.arg(dir.path("talker.so"));
    Ran::from(cc.arg(repository().join("arena/cli/tests/fixtures/talker.c"))).ok();
}

fn talkers_run(choice: &str, flags: &str) -> Scratch {
    let dir = Scratch::new();
    build_talker(&dir, choice);
    let bots = "talker.so builtin:random";
    dir.arena(&format!("run {bots} --game ur --seed 1 --out run {flags}"))
        .ok();
    dir
}

fn turn_lines(output: &str) -> Vec<&str> {
    let is_turn = |line: &&str| line.contains(" plays ") || line.ends_with(" passes");
    output.lines().filter(is_turn).collect()
}

#[test]
fn every_game_replays_to_its_recorded_result_and_reruns_alike() {
    let dir = Scratch::new();
    for game in games::names() {
        dir.arena(&format!(
            "run --game {game} --games 4 --seed 1 --out {game}"
        ))
        .ok();
        let row = &dir.rows(&format!("{game}/games.csv"))[3];
        let replay = dir
            .arena(&format!("replay {game} 3 --no-judge"))
            .ok()
            .stdout;
        let turns = turn_lines(&replay);
        assert_eq!(turns.len().to_string(), row["turns"], "{game}");
        let verdict = replay.lines().last().unwrap();
        match &*row["winner"] {
            "" => assert!(verdict.starts_with("A draw"), "{game}: {verdict}"),
            winner => assert!(
                verdict.starts_with(winner) && verdict.ends_with("wins."),
                "{game}: {verdict}"
            ),
        }
        let rerun = dir.arena(&format!("replay {game} 3 --rerun --no-boards --no-judge"));
        let rerun = rerun.ok().prints("went exactly as").stdout;
        assert_eq!(turn_lines(&rerun), turns);
    }
}

#[test]
fn a_wrong_id_names_the_range() {
    let dir = Scratch::new();
    dir.arena("run --game ur --games 6 --out run").ok();
    for id in ["6", "-1", "first", "99999999999999999999999"] {
        let ran = dir.arena(&format!("replay run {id}")).exits(2);
        ran.warns(&format!("no game {id}; its ids run from 0 to 5"));
    }
}

#[test]
fn a_forfeit_replays_with_its_message_after_the_bot_is_gone() {
    let dir = talkers_run("count", "--games 20 --disqualify-faults 2");
    let forfeit = "talker (seat 1) forfeits (illegal_move): chose index 7";
    dir.arena("replay run 0 --rerun")
        .ok()
        .prints("went exactly as")
        .prints(forfeit);

    fs::remove_file(dir.path("talker.so")).unwrap();
    dir.arena("replay run 0")
        .ok()
        .prints(forfeit)
        .prints("random (seat 2) wins.");
    dir.arena("replay run 19")
        .ok()
        .prints("talker (seat 2) was disqualified");
    let rerun = || dir.arena("replay run 0 --rerun");
    rerun().ok().prints("went exactly as");
    fs::remove_dir_all(dir.path(".cache")).unwrap();
    rerun().exits(2).warns("talker.so is gone");
}

#[test]
fn a_rerun_shows_what_bots_print_without_escape_codes() {
    let dir = talkers_run("0", "--games 2");
    let ran = dir
        .arena("replay run 0 --rerun --no-boards --no-judge")
        .ok();
    let lines: Vec<&str> = ran.stdout.lines().collect();
    assert!(
        lines[1].starts_with("[talker] ") && lines[1].ends_with("weighing 7 moves"),
        "{ran:?}"
    );
    assert!(
        lines[2].starts_with("  1. talker (seat 1) rolls"),
        "{ran:?}"
    );
    assert!(!ran.stdout.contains('\x1b'));

    let in_process = dir.arena("replay run 0 --rerun --in-process").ok();
    in_process
        .prints("went exactly as")
        .warns("weighing 7 moves");
}

#[test]
fn a_rerun_says_when_the_bot_and_the_game_have_changed() {
    let dir = talkers_run("0", "--games 2");
    build_talker(&dir, "count - 1");
    let ran = dir.arena("replay run 0 --rerun").ok();
    ran.warns("talker.so has changed")
        .prints("went differently from turn 1 on");
}

#[test]
fn solved_ur_adds_the_chance_to_win_to_each_turn() {
    let dir = Scratch::new();
    dir.arena("run --game ur --set pieces=2 --games 2 --seed 1 --out run")
        .ok();
    dir.arena("replay run 0").ok().prints("an estimate");

    dir.arena("solve ur --set pieces=2").ok();
    let ran = dir.arena("replay run 0").ok().prints("gave away");
    let chances: Vec<_> = ran
        .stdout
        .lines()
        .filter(|line| line.contains("chance to win"))
        .collect();
    assert_eq!(
        chances.len().to_string(),
        dir.rows("run/games.csv")[0]["turns"]
    );
    assert!(chances.last().unwrap().ends_with("[chance to win 100.0 %]"));
}

#[test]
fn json_holds_each_turn_and_its_losses_add_up_to_the_reviews() {
    let dir = Scratch::new();
    for game in ["backgammon", "dominoes", "othello"] {
        dir.arena(&format!(
            "run --game {game} --games 1 --seed 1 --out {game}"
        ))
        .ok();
        let replay = dir.arena(&format!("replay {game} 0 --json")).json();
        let lines = replay["turns"].as_array().unwrap().iter();
        let turns: Vec<_> = lines.filter(|line| line["turn"].is_u64()).collect();
        assert_eq!(replay["result"]["turns"], turns.len(), "{game}");
        assert_eq!(
            turns.last().unwrap()["chances"],
            replay["result"]["scores"],
            "{game}"
        );

        let first_seat = turns.iter().filter(|turn| turn["seat"] == 1);
        let loss: f64 = first_seat.map(|turn| turn["loss"].as_f64().unwrap()).sum();
        let review = dir.arena(&format!("review {game} --json")).json();
        let mut bots = review["bots"].as_array().unwrap().iter();
        let bot = bots.find(|bot| bot["bot"] == replay["bots"][0]).unwrap();
        assert!(
            (bot["loss_per_game"].as_f64().unwrap() - loss).abs() < 1e-9,
            "{game}"
        );
    }
}

#[test]
fn json_of_a_rerun_holds_what_the_bots_printed() {
    let dir = talkers_run("0", "--games 2");
    let rerun = &dir.arena("replay run 0 --rerun --json").json()["rerun"];
    assert!(rerun["differs_from"].is_null());
    assert_eq!(rerun["printed"][0]["turn"], 1);
    assert_eq!(rerun["printed"][0]["bot"], "talker");
}
