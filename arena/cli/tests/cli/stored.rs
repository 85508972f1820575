//! What each release stored opens whole, and goes on as it began. See `tests/releases/`.

use std::process::Command;

use serde_json::Value;

use crate::frozen::{assert_same_games, cases, release_named, text};
use crate::support::{Ran, Scratch};

const RELEASES: [&str; 2] = ["1.0", "b2b423e"];

/// The frozen libraries are built for one system.
fn stored_runs(dir: &Scratch) -> Vec<Value> {
    let can_load = cfg!(all(target_os = "linux", target_arch = "x86_64"));
    let mut runs = cases(dir, "unfinished");
    runs.retain(|case| can_load || !text(case, "command").contains(".so"));
    runs
}

#[test]
fn unfinished_runs_go_on_to_the_games_that_their_release_would_have_played() {
    for dir in RELEASES.map(release_named) {
        for case in stored_runs(&dir) {
            // The second call finds the run as this arena stores it.
            dir.arena(text(&case, "command")).ok();
            dir.arena(text(&case, "command")).ok();
            assert_same_games(&dir, &case);
            let run = dir.text(&format!("{}/run.json", text(&case, "out")));
            assert_eq!(serde_json::from_str::<Value>(&run).unwrap()["format"], 3);
        }
    }
}

#[test]
fn finished_runs_can_be_read_and_replayed_and_have_nothing_left_to_play() {
    let dir = release_named("b2b423e");
    for mut case in stored_runs(&dir) {
        for field in ["command", "out"] {
            case[field] = text(&case, field)
                .replace("unfinished/", "finished/")
                .into();
        }
        let (out, games) = (
            text(&case, "out"),
            text(&case, "games.csv").lines().count() - 1,
        );
        let game = if out.ends_with("plugin-game") {
            "--game games/pig.so"
        } else {
            ""
        };
        let last = dir.rows(&format!("{out}/games.csv")).pop().unwrap();
        let replay = dir.arena(&format!(
            "replay {out} {} {game} --no-judge --json",
            last["game_id"]
        ));
        assert_eq!(replay.json()["result"]["turns"].to_string(), last["turns"]);
        assert_eq!(
            dir.arena(&format!("stats {out} --json")).json()["games"],
            games,
            "{out}"
        );
        dir.arena(&format!("report {out} --no-judge")).ok();

        let outcome = |file| {
            let stored = std::fs::read(dir.path(out).join(file)).ok()?;
            let mut stored: Value = serde_json::from_slice(&stored).unwrap();
            stored.as_object_mut().unwrap().remove("format");
            Some(stored)
        };
        let before = ["rounds.json", "tuning.json"].map(outcome);
        dir.arena(text(&case, "command")).ok();
        assert_same_games(&dir, &case);
        assert_eq!(["rounds.json", "tuning.json"].map(outcome), before, "{out}");
    }
}

#[test]
fn submitted_jobs_play_their_other_shard_and_merge() {
    for dir in RELEASES.map(release_named) {
        for case in cases(&dir, "jobs") {
            let script = dir.path(text(&case, "out")).join("job.slurm");
            for task in ["2", "1", ""] {
                let mut job = Command::new("sh");
                job.env("ARENA_DATA", dir.path("data"))
                    .env("XDG_CACHE_HOME", dir.path(".cache"));
                Ran::from(job.arg(&script).env("SLURM_ARRAY_TASK_ID", task)).ok();
            }
            assert_same_games(&dir, &case);
            let again = dir.arena(text(&case, "command"));
            again.ok().prints("nothing to submit");
        }
    }
}

/// An opening that is decided is now drawn again, so Connect Four differs on those deals alone.
#[test]
fn a_seed_gives_the_games_that_it_gave_in_the_last_release() {
    let dir = release_named("b2b423e");
    for case in cases(&dir, "builtin") {
        dir.arena(text(&case, "command")).ok();
        if !text(&case, "command").contains("connect-four") {
            assert_same_games(&dir, &case);
            continue;
        }
        let now = dir.text(&format!("{}/games.csv", text(&case, "out")));
        let rows = now.lines().zip(text(&case, "games.csv").lines()).skip(1);
        assert!(rows.filter(|(now, then)| now == then).count() >= 12);
    }
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn another_persons_run_loads_its_game_only_once_the_user_has_named_that_build() {
    let (dir, run) = (release_named("b2b423e"), "finished/plugin-game");
    let commands = [
        format!("replay {run} 0 --no-judge"),
        format!("report {run} --no-judge"),
        format!("review {run} --sample 1 --judge builtin:mcts:nodes=5"),
        format!("analyse builtin:simple --run {run} --turn 2 --no-judge"),
    ];
    for command in &commands {
        dir.arena(command)
            .exits(2)
            .warns("name it once with --game");
    }
    dir.arena(&format!("stats {run}")).ok();
    dir.arena(&format!("{} --game games/pig.so", commands[3]))
        .ok();
    for command in &commands {
        dir.arena(command).ok();
    }
}
