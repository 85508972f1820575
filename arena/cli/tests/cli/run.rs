//! `arena run`: what is played, and what is written.

use std::collections::BTreeMap;

use crate::support::{Row, Scratch};

fn share(rows: &[Row], holds: impl Fn(&Row) -> bool) -> f64 {
    rows.iter().filter(|row| holds(row)).count() as f64 / rows.len() as f64
}

fn mean_turns(rows: &[Row]) -> f64 {
    let turns = rows.iter().map(|row| row["turns"].parse::<f64>().unwrap());
    turns.sum::<f64>() / rows.len() as f64
}

/// Four standard errors.
#[track_caller]
fn assert_near(measured: f64, published: f64, deviation: f64, games: usize) {
    let allowed = 4.0 * deviation / (games as f64).sqrt();
    assert!(
        (measured - published).abs() < allowed,
        "{measured} is not {published} ± {allowed}"
    );
}

#[test]
fn the_baselines_give_urs_published_figures() {
    let dir = Scratch::with_bots(&["simple", "random"]);
    dir.arena("run simple.so random.so --game ur --games 20000 --seed 1 --out a")
        .ok();
    let rows = dir.rows("a/games.csv");
    assert_near(
        share(&rows, |row| row["winner"] == "simple"),
        0.9223,
        0.27,
        rows.len(),
    );
    assert_near(mean_turns(&rows), 129.4, 25.0, rows.len());

    dir.arena("run random.so random.so --game ur --games 20000 --seed 1 --out b")
        .ok();
    let rows = dir.rows("b/games.csv");
    assert_near(
        share(&rows, |row| row["score_1"] == "1"),
        0.5115,
        0.5,
        rows.len(),
    );
    assert_near(mean_turns(&rows), 169.1, 35.0, rows.len());
}

#[test]
fn heuristic_beats_simple_at_ur() {
    let dir = Scratch::with_bots(&["heuristic"]);
    dir.arena("run heuristic.so builtin:simple --game ur --games 6000 --seed 1 --out a")
        .ok();
    assert!(share(&dir.rows("a/games.csv"), |row| row["winner"] == "heuristic") >= 0.89);
}

#[test]
fn threads_batches_and_seats_change_no_byte_in_any_game() {
    let dir = Scratch::with_bots(&["heuristic", "random", "simple"]);
    for game in games::names() {
        let run = |bots: &str, flags: &str| {
            let out = format!("{game}{}", flags.replace(' ', ""));
            dir.arena(&format!(
                "run {bots} --game {game} --games 25 --seed 7 --out {out} {flags}"
            ))
            .ok();
            ["games.csv", "moves.bin"].map(|file| dir.bytes(&format!("{out}/{file}")))
        };
        let usual = run("heuristic.so builtin:random builtin:simple", "");
        for flags in [
            "--threads 1 --batch 1",
            "--threads 3 --batch 5",
            "--batch 4096",
            "--in-process",
        ] {
            assert!(
                run("heuristic.so random.so simple.so", flags) == usual,
                "{game} {flags}"
            );
        }
    }
}

#[test]
fn a_seed_gives_these_games_for_ever() {
    let dir = Scratch::new();
    dir.arena("run --game ur --games 3 --seed 1 --out a").ok();
    let expected = "\
game_id,deal,bot_1,bot_2,score_1,score_2,points_1,points_2,winner,turns,end,at_fault
0,0,random,simple,0,1,6,7,simple,143,normal,
1,0,simple,random,1,0,7,3,simple,133,normal,
2,1,random,simple,0,1,2,7,simple,132,normal,
";
    assert_eq!(dir.text("a/games.csv"), expected);
}

#[test]
fn each_pairing_plays_exactly_its_games_on_mirrored_deals() {
    let dir = Scratch::new();
    dir.arena("run builtin:simple builtin:simple builtin:random --game ur --games 5 --out a")
        .ok();
    let rows = dir.rows("a/games.csv");
    let column = |name: &str| rows.iter().map(|row| &*row[name]).collect::<Vec<_>>();
    assert_eq!(
        column("game_id"),
        (0..15).map(|id| id.to_string()).collect::<Vec<_>>()
    );
    assert_eq!(column("deal"), ["0", "0", "1", "1", "2"].repeat(3));
    assert_eq!(
        column("bot_1")[..4],
        ["simple", "simple#2", "simple", "simple#2"]
    );
    // Each seat keeps its dice, so one bot against itself plays each deal the same way twice.
    for name in ["turns", "points_1", "points_2"] {
        assert_eq!(column(name)[0], column(name)[1]);
    }
}

#[test]
fn a_run_without_a_seed_draws_a_long_one_and_records_it() {
    let dir = Scratch::new();
    dir.arena("run --game ur --games 10").ok().prints("simple");
    let manifest: serde_json::Value =
        serde_json::from_str(&dir.text("results/latest/run.json")).unwrap();
    let seed = manifest["seed"].as_str().unwrap();
    assert!(seed.len() > 30, "{seed}");
    let first = dir.text("results/latest/games.csv");
    dir.arena("run --game ur --games 10").ok();
    assert_ne!(dir.text("results/latest/games.csv"), first);
    dir.arena(&format!("run --game ur --games 10 --seed {seed}"))
        .ok();
    assert_eq!(dir.text("results/latest/games.csv"), first);
    assert_eq!(dir.rows("results/latest/standings.csv").len(), 2);
    assert_eq!(dir.rows("results/latest/pairings.csv").len(), 1);
    assert_eq!(dir.rows("results/latest/faults.csv").len(), 0);
}

#[test]
fn a_gauntlet_plays_only_its_own_pairings() {
    let dir = Scratch::with_bots(&["simple"]);
    let others = "builtin:random:name=a builtin:random:name=b";
    for (out, bots) in [
        ("named", "simple.so --gauntlet simple"),
        ("file", "simple.so --gauntlet ./simple.so"),
        ("added", "--gauntlet simple.so"),
    ] {
        dir.arena(&format!(
            "run {others} {bots} --game ur --games 2 --out {out}"
        ))
        .ok();
        let rows = dir.rows(&format!("{out}/games.csv"));
        let firsts: Vec<&str> = rows.iter().map(|row| &*row["bot_1"]).collect();
        assert_eq!(firsts, ["simple", "a", "simple", "b"]);
    }
    dir.arena("run --gauntlet nobody.so --game ur")
        .exits(2)
        .warns("no such file");
}

#[test]
fn at_larger_tables_every_bot_gets_every_seat_equally_often() {
    let dir = Scratch::new();
    let bots = "builtin:random ".repeat(7);
    dir.arena(&format!(
        "run {bots} --game dominoes --set players=3 --games 6 --out a"
    ))
    .ok();
    let rows = dir.rows("a/games.csv");
    assert!(rows.len() < 35 * 6, "every subset was played");
    let mut sittings = BTreeMap::new();
    for row in &rows {
        let scores = (1..=3).map(|seat| row[&format!("score_{seat}")].parse::<f64>().unwrap());
        assert!((scores.sum::<f64>() - 1.0).abs() < 1e-12);
        for seat in 1..=3 {
            *sittings
                .entry((seat, &row[&format!("bot_{seat}")]))
                .or_insert(0) += 1;
        }
    }
    assert_eq!(
        sittings.into_values().collect::<Vec<_>>(),
        [rows.len() / 7; 21]
    );
    dir.arena("run --game dominoes --set players=3")
        .exits(2)
        .warns("needs at least 3 bots");
}

#[test]
fn openings_keep_deterministic_bots_from_repeating_and_repeats_are_pointed_out() {
    let dir = Scratch::new();
    let run = "run builtin:simple builtin:simple --game oware-abapa --games 40 --seed 1";
    assert!(!dir.arena(run).ok().stdout.contains("repeated"));
    dir.arena(&format!("{run} --opening-moves 0"))
        .ok()
        .prints("(2 distinct in 40)");
}

#[test]
fn a_wrong_call_names_what_is_valid_and_writes_nothing() {
    let dir = Scratch::new();
    let long_name = format!("--game ur builtin:simple:name={}", "x".repeat(65));
    let many_bots = format!("--game ur {}", "builtin:simple ".repeat(501));
    for (flags, message) in [
        ("--game chess", "backgammon"),
        ("--game ur --set tokens=3", "the valid ones are pieces"),
        ("--game ur --set pieces=8", "from 1 to 7"),
        ("--game ur --set pieces", "KEY=VALUE"),
        ("--game ur --games 0", "--games"),
        ("--game ur --games 1000000000001", "1000000000000"),
        ("--game ur --move-time 100", "such as 100ms"),
        ("--game ur --memory 512", "such as 512M"),
        ("--game ur --shard 1/2", "--seed"),
        ("--game ur builtin:simple builtin:clever", "builtin:random"),
        (
            "--game ur builtin:simple builtin:random:depth=2",
            "unknown option `depth`",
        ),
        (&long_name, "1 to 64 characters"),
        (&many_bots, "at most 500 bots"),
    ] {
        dir.arena(&format!("run {flags}")).exits(2).warns(message);
        assert!(!dir.path("results").exists(), "{flags}");
    }
}
