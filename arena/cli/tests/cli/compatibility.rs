//! What was built or stored with a release works with this arena. See `tests/releases/`.

use std::fs;

use crate::frozen::release;

const GAMES: [&str; 6] = [
    "ur",
    "backgammon",
    "quoridor",
    "oware",
    "oware-abapa",
    "dominoes",
];

#[test]
fn a_c_bot_with_the_frozen_header_plays_every_game_as_random_does() {
    let dir = release();
    dir.arena("build bot").ok();
    for game in GAMES {
        let games = |bot| {
            dir.duel(bot, &format!("--game {game} --games 10 --strict"))
                .ok();
            dir.text("run/games.csv")
        };
        assert_eq!(games("bot.so:name=x"), games("builtin:random:name=x"));
    }
}

#[test]
fn stored_runs_replay_report_and_keep_their_standings() {
    let dir = release();
    for run in GAMES.iter().chain(&["faults"]) {
        let run = format!("runs/{run}");
        for game in dir.rows(&format!("{run}/games.csv")) {
            let shown = dir.arena(&format!("replay {run} {}", game["game_id"])).ok();
            let last = shown.stdout.lines().last().unwrap();
            assert!(last.contains(&game["winner"]), "{run}: {last}");
        }
        let now = dir.arena(&format!("stats {run} --json")).json();
        for (rank, stored) in dir.rows(&format!("{run}/standings.csv")).iter().enumerate() {
            let now = &now["standings"][rank];
            assert_eq!(now["bot"], stored["bot"]);
            assert_eq!(now["games"].to_string(), stored["games"]);
        }
        dir.arena(&format!("report {run} --no-judge")).ok();
    }
    assert!(
        dir.text("runs/faults/report.html")
            .contains("the legal moves are")
    );
}

#[test]
fn stored_runs_give_their_rows_again_from_the_record_and_can_grow() {
    let dir = release();
    for game in GAMES {
        let rows = format!("runs/{game}/games.csv");
        let stored = dir.text(&rows);
        fs::remove_file(dir.path(&rows)).unwrap();
        let flags = match game {
            "dominoes" => "builtin:random --set players=3 --games 6",
            _ => "--games 4",
        };
        let run =
            format!("run builtin:simple builtin:random {flags} --game {game} --out runs/{game}");
        dir.arena(&run).ok().warns("Played 0 games");
        assert_eq!(dir.text(&rows), stored);
        dir.arena(&format!("{run} builtin:simple:name=newcomer"))
            .ok();
        assert!(
            dir.text(&rows)
                .strip_prefix(&stored)
                .unwrap()
                .contains("newcomer")
        );
    }
}

#[test]
fn stored_shards_merge() {
    let dir = release();
    dir.arena("merge runs/shard-2 runs/shard-1 --out whole")
        .ok();
    assert_eq!(dir.text("whole/games.csv"), dir.text("runs/ur/games.csv"));
}

#[test]
fn a_stored_table_is_read_and_not_solved_again() {
    let solved = release().arena("solve ur --set pieces=1 --json").json();
    assert_eq!(solved["built"], false);
    assert!((solved["value"].as_f64().unwrap() - 0.530_049_8).abs() < 1e-6);
}
