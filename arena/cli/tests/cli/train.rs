//! `arena train`, and the folder that it makes as a bot.

use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::game_plugins::with_games;
use crate::python_games::{edit, examples};
use crate::support::Scratch;

const SMALL: &str = "--game connect-four --set columns=5 --set rows=4";

/// Trains the folder `pupil` until it has had so many games.
pub fn train(dir: &Scratch, game: &str, games: u64) -> Value {
    let flags = "--threads 1 --out pupil --json";
    dir.arena(&format!("train {game} --games {games} {flags}"))
        .json()
}

/// The score of `pupil` in a new run.
fn score(dir: &Scratch, bots: &str, flags: &str) -> f64 {
    let _ = std::fs::remove_dir_all(dir.path("r"));
    dir.arena(&format!("run {bots} {flags} --seed 1 --strict --out r"))
        .ok();
    let standings = dir.rows("r/standings.csv");
    let row = standings.iter().find(|row| row["bot"] == "pupil").unwrap();
    row["score"].parse().unwrap()
}

#[test]
fn a_trained_folder_plays_judges_and_is_plotted() {
    let dir = Scratch::new();
    let trained = train(&dir, SMALL, 1500);
    let checkpoints = trained["checkpoints"].as_array().unwrap();
    assert_eq!((checkpoints.len(), &trained["games"]), (10, &1500.into()));
    assert_eq!(checkpoints[9]["against"]["earlier"]["games"], 2);

    // With one node, all of its strength is what it has learned.
    let games = format!("{SMALL} --games 200");
    assert!(score(&dir, "pupil:nodes=1 random", &games) > 0.65);
    let review = dir.arena("review r --judge pupil:nodes=5").ok();
    review.prints("pupil");
    dir.arena("replay r 0 --rerun").ok();

    dir.arena("report pupil").ok().prints("pupil/report.html");
    let page = dir.text("pupil/report.html");
    assert_eq!(page.matches("<polyline").count(), 3);
    assert!(page.contains("Learning connect-four columns=5"));

    // The report has made no new build of it, so the run goes on with the same two bots.
    let more = format!("run pupil:nodes=1 random {SMALL} --games 210 --seed 1 --out r");
    dir.arena(&more).ok();
    let manifest: Value = serde_json::from_str(&dir.text("r/run.json")).unwrap();
    assert_eq!(manifest["bots"].as_array().unwrap().len(), 2);
}

#[test]
fn it_stops_at_its_cpu_time_and_as_a_bot_goes_by_its_clock() {
    let dir = Scratch::new();
    let line = format!("train {SMALL} --time 300ms --threads 3 --out pupil");
    let ran = dir.arena(&line).ok();
    ran.prints("v earlier").prints("pupil is a bot");
    let again = dir.arena(&format!("{line} --json"));
    let again = again.warns("has had that much training").json();
    assert!(again["seconds"].as_f64().unwrap() >= 0.3);
    // Under a clock it has no limit on nodes, so only the clock can end its search.
    score(
        &dir,
        "pupil random",
        &format!("{SMALL} --games 2 --move-time 100ms"),
    );
}

#[test]
fn after_a_kill_the_same_command_goes_on() {
    let dir = Scratch::new();
    let mut command = dir.command(&format!(
        "train {SMALL} --games 2000 --threads 1 --out pupil"
    ));
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    while !dir.path("pupil/bot.learned").exists() {
        assert!(child.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let before = train(&dir, SMALL, 1)["checkpoints"].clone();

    let after = train(&dir, SMALL, 2000);
    assert_eq!(
        (&after["games"], &after["checkpoints"][0]),
        (&2000.into(), &before[0])
    );
    assert_eq!(after["checkpoints"].as_array().unwrap().len(), 10);
    assert_eq!(train(&dir, SMALL, 2050)["games"], 2050);
}

#[test]
fn another_game_a_wrong_option_and_a_used_folder_are_refused() {
    let dir = Scratch::new();
    train(&dir, SMALL, 1);
    let learned = dir.bytes("pupil/bot.learned");
    for command in ["train --out pupil", "run pupil random --strict"] {
        let ran = dir.arena(&format!("{command} --game connect-four"));
        ran.exits(2).warns("it has learned connect-four columns=5");
    }
    assert!(dir.bytes("pupil/bot.learned") == learned);
    let ran = dir.arena(&format!("run pupil:depth=2 random --strict {SMALL}"));
    ran.exits(2).warns("nodes");

    dir.write("mine/bot.py", "");
    let ran = dir.arena("train --game ur --out mine");
    ran.exits(2).warns("it holds other files");
}

#[test]
fn among_other_bots_a_trained_folder_is_named_for_itself() {
    let dir = Scratch::new();
    for name in ["ann", "bob"] {
        dir.arena(&format!("train {SMALL} --games 1 --out all/{name}"))
            .ok();
    }
    let ran = dir.arena(&format!("run all:nodes=2 {SMALL} --games 2 --strict"));
    ran.ok().prints("ann").prints("bob");
}

#[test]
fn it_learns_dice_from_a_plugin_and_hidden_hands() {
    let dir = with_games(&["pig"]);
    let pig = "--game pig.so --set goal=30";
    train(&dir, pig, 400);
    assert!(score(&dir, "pupil:nodes=1 random", &format!("{pig} --games 400")) > 0.6);

    let dir = Scratch::new();
    train(&dir, "--game dominoes", 300);
    assert!(score(&dir, "pupil:nodes=30 random", "--game dominoes --games 400") > 0.55);
}

#[test]
fn games_in_python_are_learned_or_refused_with_the_reason() {
    for game in ["noughts.py", "tricks.py"] {
        let (dir, game) = (examples(), format!("--game {game}"));
        assert!(train(&dir, &game, 3)["positions"].as_u64().unwrap() > 0);
        score(&dir, "pupil:nodes=5 random", &format!("{game} --games 4"));
    }
    let dir = examples();
    edit(&dir, "noughts.py", "blind.py", ("def board", "def other"));
    edit(
        &dir,
        "tricks.py",
        "secret.py",
        ("def from_view", "def other"),
    );
    for (game, reason) in [
        ("tron.py", "its seats move at once"),
        ("blind.py", "give it a method `board`"),
        ("secret.py", "no `from_view`"),
    ] {
        let ran = dir.arena(&format!("train --game {game} --out pupil"));
        ran.exits(2).warns(reason);
        assert!(!dir.path("pupil").exists());
    }
}
