//! Who meets whom in a round robin, and in which seats.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{Ran, Row, Scratch};

const THREE_SEATS: &str = "--game dominoes --set players=3 --seed 1";

/// Copies of `random` with one-letter names.
fn bots(names: &str) -> String {
    names
        .chars()
        .map(|name| format!("builtin:random:name={name} "))
        .collect()
}

/// The names in the seats, such as `cab`.
fn seating(row: &Row) -> String {
    let seats = row.iter().filter(|(column, _)| column.starts_with("bot_"));
    seats.map(|(_, bot)| &**bot).collect()
}

fn count<K: Ord>(rows: &[Row], key: impl Fn(&Row) -> K) -> BTreeMap<K, usize> {
    let mut counts = BTreeMap::new();
    rows.iter()
        .for_each(|row| *counts.entry(key(row)).or_default() += 1);
    counts
}

fn table(row: &Row) -> BTreeSet<char> {
    seating(row).chars().collect()
}

#[test]
fn every_order_of_the_seats_is_played_equally_often_on_any_number_of_threads() {
    let dir = Scratch::new();
    for (names, orders) in [("abc", 6), ("abcd", 24)] {
        let run = format!(
            "run {} --game dominoes --set players={} --games 240 --seed 1",
            bots(names),
            names.len()
        );
        dir.arena(&format!("{run} --threads 1 --out {names}")).ok();
        let counts = count(&dir.rows(&format!("{names}/games.csv")), seating);
        assert_eq!(
            counts.into_values().collect::<Vec<_>>(),
            vec![240 / orders; orders]
        );
        dir.arena(&format!("{run} --threads 3 --batch 7 --out again/{names}"))
            .ok();
        assert_eq!(dir.results(names), dir.results(&format!("again/{names}")));
        dir.arena(&format!("replay {names} 17 --rerun --no-boards"))
            .ok()
            .prints("exactly as it did");
    }
}

#[test]
fn the_first_seat_of_a_spare_game_goes_round() {
    let dir = Scratch::new();
    dir.arena(&format!(
        "run {} --game ur --games 3 --out two",
        bots("abcde")
    ))
    .ok();
    let firsts = count(&dir.rows("two/games.csv"), |row| row["bot_1"].clone());
    assert_eq!(firsts.into_values().collect::<Vec<_>>(), [6; 5]);

    dir.arena(&format!(
        "run {} {THREE_SEATS} --games 1 --out three",
        bots("abcde")
    ))
    .ok();
    let firsts = count(&dir.rows("three/games.csv"), |row| row["bot_1"].clone());
    assert!(
        firsts.len() == 5 && firsts.values().all(|count| (1..=3).contains(count)),
        "{firsts:?}"
    );
}

#[test]
fn a_round_robin_after_a_gauntlet_plays_the_missing_tables() {
    let dir = Scratch::new();
    let run = format!("run {} {THREE_SEATS} --games 6 --out four", bots("abcd"));
    dir.arena(&format!("{run} --gauntlet a"))
        .ok()
        .warns("holds all 18");
    dir.arena(&run).ok().warns("holds all 24");
    assert_eq!(
        count(&dir.rows("four/games.csv"), table)
            .into_values()
            .collect::<Vec<_>>(),
        [6; 4]
    );

    // With this many bots, only some of the possible tables are played.
    let run = format!("run {} {THREE_SEATS} --games 3", bots("abcdefg"));
    dir.arena(&format!("{run} --out fresh")).ok();
    dir.arena(&format!("{run} --out seven --gauntlet a --gauntlet b"))
        .ok();
    dir.arena(&format!("{run} --out seven")).ok();
    let played = count(&dir.rows("seven/games.csv"), table);
    assert!(
        dir.rows("fresh/games.csv")
            .iter()
            .all(|row| played[&table(row)] == 3)
    );
    dir.arena(&format!("{run} --out seven"))
        .ok()
        .warns("Played 0 games");
}

#[test]
fn several_gauntlets_play_each_of_their_pairings_once() {
    let dir = Scratch::new();
    dir.arena(&format!(
        "run {} --game ur --games 2 --gauntlet b --gauntlet d --out run",
        bots("abcd")
    ))
    .ok();
    let pairings = count(&dir.rows("run/games.csv"), |row| {
        table(row).into_iter().collect::<String>()
    });
    let pairings: Vec<_> = pairings
        .iter()
        .map(|(pairing, &games)| (&**pairing, games))
        .collect();
    assert_eq!(
        pairings,
        ["ab", "ad", "bc", "bd", "cd"].map(|pairing| (pairing, 2))
    );
}

#[test]
fn more_games_on_a_finished_run_plays_the_rest_and_fewer_is_refused() {
    let dir = Scratch::new();
    for (out, game) in [("two", "--game ur --seed 1"), ("three", THREE_SEATS)] {
        let run = format!("run {} {game}", bots("abcd"));
        dir.arena(&format!("{run} --games 6 --out {out}")).ok();
        let before = dir.text(&format!("{out}/games.csv"));
        dir.arena(&format!("{run} --games 24 --out {out}")).ok();
        dir.arena(&format!("{run} --games 24 --out fresh/{out}"))
            .ok();
        assert!(dir.text(&format!("{out}/games.csv")).starts_with(&before));
        let without_ids = |run: &str| {
            let mut rows = dir.rows(&format!("{run}/games.csv"));
            rows.iter_mut().for_each(|row| drop(row.remove("game_id")));
            rows.sort();
            rows
        };
        assert_eq!(without_ids(out), without_ids(&format!("fresh/{out}")));
        dir.arena(&format!("{run} --games 12 --out {out}"))
            .exits(2)
            .warns("--games 24, not 12");
    }
}

#[test]
fn a_bot_that_has_played_but_no_longer_loads_stops_the_run_and_is_not_retired() {
    let dir = Scratch::new();
    dir.write("ann/bot.py", "import os\nos.environ['NEEDED']\nclass Bot:\n    def choose(self, turn):\n        return 0\n");
    let run = "run ann/bot.py builtin:random builtin:simple --game ur --set pieces=1 --no-sandbox --out run --games";
    Ran::from(dir.command(&format!("{run} 2")).env("NEEDED", "1")).ok();
    let before = dir.text("run/run.json");
    dir.arena(&format!("{run} 4"))
        .exits(2)
        .warns("NEEDED")
        .warns("cannot play now");
    std::fs::remove_file(dir.path("ann/bot.py")).unwrap();
    dir.arena(&format!("{run} 4"))
        .exits(2)
        .warns("cannot play now");
    assert_eq!(dir.text("run/run.json"), before);
}

#[test]
fn a_bot_that_hangs_gets_the_same_faults_with_spare_workers_as_without() {
    let dir = Scratch::with_bots(&["faulty"]);
    let run = "run faulty.so:fault=sleep builtin:random builtin:simple --game ur --games 40 --seed 1 --move-time 20ms --disqualify-faults 4";
    dir.arena(&format!("{run} --threads 1 --out one")).ok();
    dir.arena(&format!("{run} --threads 2 --out two")).ok();
    assert_eq!(dir.results("one"), dir.results("two"));
    let timeouts = count(&dir.rows("two/games.csv"), |row| row["end"].clone());
    assert_eq!(
        (
            timeouts["timeout"],
            timeouts["disqualified"],
            timeouts["normal"]
        ),
        (4, 76, 40)
    );
}
