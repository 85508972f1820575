//! Runs that are interrupted, and leagues that grow.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
#[cfg(unix)]
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use games::{Random, Rng};

use crate::support::{Ran, Scratch, wait_until};

const BOTS: &str = "builtin:simple builtin:random builtin:random";
const ENDLESS: &str = "run --game ur --games 1000000000 --threads 1";

fn snapshot(dir: &Scratch, run: &str) -> BTreeMap<std::ffi::OsString, Vec<u8>> {
    let files = fs::read_dir(dir.path(run)).unwrap().map(Result::unwrap);
    files
        .map(|file| (file.file_name(), fs::read(file.path()).unwrap()))
        .collect()
}

fn size(dir: &Scratch, file: &str) -> u64 {
    fs::metadata(dir.path(file)).map_or(0, |file| file.len())
}

/// Starts a run, and waits until its `games.csv` is longer than `bytes`.
fn start(dir: &Scratch, line: &str, run: &str, bytes: u64) -> Child {
    let mut command = dir.command(line);
    arena_os::shield_from_ctrl_c(&mut command);
    let child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let began = Instant::now();
    while size(dir, &format!("{run}/games.csv")) <= bytes {
        assert!(
            began.elapsed() < Duration::from_secs(120),
            "{line} writes no games"
        );
        sleep(Duration::from_millis(2));
    }
    child
}

fn interrupt(child: Child) -> (Option<i32>, String) {
    arena_os::interrupt(&child).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn a_run_killed_twenty_times_ends_as_one_left_alone() {
    let dir = Scratch::with_bots(&["random", "simple"]);
    let bots = "simple.so random.so random.so random.so random.so random.so random.so random.so";
    let run = format!("run {bots} --game ur --set pieces=2 --games 301 --seed 5 --out");
    dir.arena(&format!("{run} alone")).ok();
    let (whole, mut rng) = (size(&dir, "alone/games.csv"), Rng::from_number(1));
    for kill in 0..20 {
        let mut child = start(&dir, &format!("{run} killed"), "killed", whole * kill / 22);
        sleep(Duration::from_micros(rng.below(10_000) as u64));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    dir.arena(&format!("{run} killed")).ok();
    assert!(dir.results("killed") == dir.results("alone"));
}

#[test]
fn files_torn_at_any_byte_are_mended() {
    let dir = Scratch::new();
    let run = format!("run {BOTS} --game ur --set pieces=2 --games 7 --seed 1 --out a");
    dir.arena(&run).ok();
    let (whole, mut rng) = (dir.results("a"), Rng::from_number(2));
    for round in 0..30 {
        for file in ["a/games.csv", "a/moves.bin", "a/faults.csv"] {
            let mut bytes = dir.bytes(file);
            bytes.truncate(rng.below(if round < 3 { 12 } else { bytes.len() + 1 }));
            if round % 4 == 3 && bytes.len() > 20 {
                // What a power cut can leave.
                bytes.extend([0; 100]);
            }
            dir.write(file, bytes);
        }
        dir.arena(&run).ok();
        assert!(dir.results("a") == whole, "round {round}");
    }
}

#[test]
#[cfg(unix)]
fn a_full_disk_is_explained_and_the_run_goes_on_afterwards() {
    let dir = Scratch::new();
    let run = format!("run {BOTS} --game ur --set pieces=1 --games 200 --seed 1 --out");
    let mut limited = dir.command(&format!("{run} full"));
    let limit = libc::rlimit {
        rlim_cur: 9000,
        rlim_max: 9000,
    };
    // SAFETY: `setrlimit` is safe between fork and exec.
    unsafe {
        limited.pre_exec(move || {
            libc::setrlimit(libc::RLIMIT_FSIZE, &limit);
            Ok(())
        })
    };
    Ran::from(&mut limited)
        .exits(2)
        .warns("cannot write full/games.csv")
        .warns("--out full");
    assert_eq!(size(&dir, "full/games.csv"), 9000);
    dir.arena(&format!("{run} full")).ok();
    dir.arena(&format!("{run} alone")).ok();
    assert!(dir.results("full") == dir.results("alone"));
}

#[test]
fn ctrl_c_prints_the_standings_and_a_command_that_goes_on() {
    let dir = Scratch::new();
    let (status, said) = interrupt(start(&dir, ENDLESS, "results/latest", 200));
    assert_eq!(status, Some(130));
    assert!(
        said.contains("Rank") && said.contains("Interrupted after"),
        "{said}"
    );

    let before = dir.bytes("results/latest/games.csv");
    let (_, go_on) = said
        .lines()
        .last()
        .unwrap()
        .split_once("arena run")
        .unwrap();
    let second = start(
        &dir,
        &format!("run {go_on}"),
        "results/latest",
        before.len() as u64,
    );
    dir.arena(&format!("run {go_on}"))
        .exits(2)
        .warns("another arena is running");
    interrupt(second);
    assert!(dir.bytes("results/latest/games.csv").starts_with(&before));
}

#[test]
fn one_more_bot_plays_only_its_own_pairings() {
    let dir = Scratch::with_bots(&["heuristic"]);
    let flags = "--game ur --games 4 --out a";
    dir.arena(&format!("run {BOTS} {flags}")).ok();
    let before = dir.bytes("a/games.csv");
    dir.arena(&format!("run heuristic.so {BOTS} {flags}"))
        .ok()
        .warns("Played 12 games");
    assert!(dir.bytes("a/games.csv").starts_with(&before));
    for (id, row) in dir.rows("a/games.csv").iter().enumerate() {
        assert_eq!(row["game_id"], id.to_string());
        assert_eq!(
            row["bot_1"] == "heuristic" || row["bot_2"] == "heuristic",
            id >= 12
        );
    }
    dir.arena(&format!("run {BOTS} heuristic.so {flags}"))
        .ok()
        .warns("Played 0 games");
}

#[test]
fn a_league_of_larger_tables_grows_by_the_newcomers_tables() {
    let dir = Scratch::new();
    let run = format!(
        "run {} --game dominoes --set players=3 --games 3 --out a",
        "builtin:random ".repeat(6)
    );
    dir.arena(&run).ok();
    let before = dir.rows("a/games.csv").len();
    dir.arena(&format!("{run} builtin:simple")).ok();
    let rows = dir.rows("a/games.csv");
    assert!(rows.len() > before);
    assert!(rows[before..].iter().all(|row| {
        row.iter()
            .any(|(key, bot)| key.starts_with("bot_") && bot == "simple")
    }));
    dir.arena(&format!("{run} builtin:simple"))
        .ok()
        .warns("Played 0 games");
}

#[test]
fn a_changed_bot_plays_again_under_a_new_name_and_the_old_build_keeps_its_own() {
    let dir = Scratch::new();
    let run = "run mine.so builtin:simple --game ur --games 2 --out a";
    for build in ["random", "heuristic", "random"] {
        dir.add_bot(build, "mine.so");
        dir.arena(run).ok();
    }
    let rows = dir.rows("a/games.csv");
    let firsts: Vec<&str> = rows.iter().map(|row| &*row["bot_1"]).collect();
    assert_eq!(firsts, ["mine", "simple", "simple", "mine#2"]);
}

#[test]
fn a_library_that_is_replaced_during_a_run_plays_on_as_it_was() {
    let dir = Scratch::with_bots(&["random", "simple"]);
    let mut child = start(
        &dir,
        &format!("{ENDLESS} random.so builtin:simple --out a"),
        "a",
        200,
    );
    fs::rename(dir.path("simple.so"), dir.path("random.so")).unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines();
    let reader = std::thread::spawn(move || {
        (
            said.any(|line| line.unwrap().contains("random was edited")),
            said,
        )
    });
    wait_until(|| reader.is_finished());
    let (is_told, _still_open) = reader.join().unwrap();
    assert!(is_told);
    let far_on = size(&dir, "a/games.csv") + 200_000;
    wait_until(|| size(&dir, "a/games.csv") > far_on);
    assert_eq!(interrupt(child).0, Some(130));
    let games = dir.rows("a/games.csv");
    let wins = games
        .iter()
        .rev()
        .take(1000)
        .filter(|game| game["winner"] == "random");
    assert!(wins.count() < 200);
}

#[test]
fn what_does_not_fit_a_folder_is_refused_with_nothing_touched() {
    let dir = Scratch::new();
    let usual = "run --game ur --games 4 --seed 1 --out a";
    dir.arena(usual).ok();
    let refuses = |line: &str, message: &str| {
        let before = snapshot(&dir, "a");
        dir.arena(line).exits(2).warns(message);
        assert!(snapshot(&dir, "a") == before, "{line}");
    };
    refuses(&usual.replace("ur", "oware"), "--game ur, not oware");
    refuses(&usual.replace('4', "2"), "--games 4, not 2");
    refuses(&usual.replace('1', "2"), "another --seed");
    refuses(
        &format!("{usual} --set pieces=3"),
        "--set pieces=7, not pieces=3",
    );
    refuses(
        &format!("{usual} --move-time 1s"),
        "--move-time none, not 1s",
    );

    let (games, record) = (dir.text("a/games.csv"), dir.bytes("a/moves.bin"));
    dir.write("a/games.csv", games.replace("normal", "edited"));
    refuses(usual, "line 2 of a/games.csv differs");
    dir.write("a/games.csv", games);
    dir.write("a/moves.bin", &record[..30]);
    refuses(
        &format!("{usual} builtin:simple builtin:simple"),
        "restore moves.bin",
    );
    dir.write(
        "a/run.json",
        dir.text("a/run.json")
            .replace("\"format\": 3", "\"format\": 4"),
    );
    refuses(usual, "newer than this arena's");
    fs::remove_file(dir.path("a/run.json")).unwrap();
    refuses(usual, "no run.json");
}
