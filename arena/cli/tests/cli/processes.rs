//! How many processes a run has, that a bot answers for all of its own, and that none outlives it.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::support::{Scratch, wait_until};

/// An arena, killed when this is dropped.
struct Running(Child);

impl Running {
    fn start(dir: &Scratch, line: &str) -> Self {
        let mut command = dir.command(line);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        Self(command.spawn().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// The live processes that work in the scratch folder: the arena, and all that it started.
fn count_processes(dir: &Scratch) -> usize {
    let folder = dir.path("").canonicalize().unwrap();
    let works_there = |process: &fs::DirEntry| {
        fs::read_link(process.path().join("cwd")).is_ok_and(|cwd| cwd == folder)
    };
    let mut found: Vec<_> = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter(works_there)
        .collect();
    // Those that are still there were all alive at one moment.
    found.retain(works_there);
    found.len()
}

/// Kills an arena once it and its bots have this many processes, and waits until they have none.
#[track_caller]
fn assert_all_die_with_arena(dir: &Scratch, bot: &str, processes: usize) {
    let flags = "--game ur --threads 1 --move-time 5m";
    let arena = Running::start(dir, &format!("run {bot} builtin:random {flags}"));
    wait_until(|| count_processes(dir) == processes);
    sleep(Duration::from_millis(200));
    drop(arena);
    wait_until(|| count_processes(dir) == 0);
}

#[test]
fn a_hung_seat_dies_with_an_arena_that_is_killed() {
    let dir = Scratch::with_bots(&["faulty"]);
    for moment in ["load", "move"] {
        assert_all_die_with_arena(&dir, &format!("faulty.so:fault=sleep,at={moment}"), 2);
    }
}

#[test]
fn live_seats_are_at_most_workers_times_seats() {
    let dir = Scratch::with_bots(&["faulty"]);
    let bot = |n| format!("faulty.so:fault=nap,amount=30,name=bot{n} ");
    let bots = (0..4).map(bot).collect::<String>() + "faulty.so:fault=abort";
    let flags = "--game ur --set pieces=2 --games 2 --threads 2";
    let mut arena = Running::start(&dir, &format!("run {bots} {flags}"));
    let mut most = 0;
    while arena.0.try_wait().unwrap().is_none() {
        most = most.max(count_processes(&dir));
        sleep(Duration::from_millis(20));
    }
    assert!((1 + 2..=1 + 2 * 2).contains(&most), "{most}");
    assert_eq!(count_processes(&dir), 0);
}

/// A program that runs some Python before its first move, and the argument that names it.
fn program(first_move: &str) -> (Scratch, &'static str) {
    let dir = Scratch::new();
    let script = format!(
        r#"import os, sys, time

def child(work):
    if not os.fork():
        work()
        os._exit(0)

def think(seconds):
    while time.process_time() < seconds:
        pass

def leave_group():
    try:
        os.setsid()
    finally:
        time.sleep(100)

first = True
for line in sys.stdin:
    if first and '"moves"' in line:
        first = False
        {first_move}
    print('{{"ready": true, "move": 0}}', flush=True)
"#
    );
    dir.write("bot.py", script);
    (dir, "'exec:python3 -S bot.py'")
}

/// Plays one game of a program's, and gives its folder.
fn play_program(first_move: &str, flags: &str) -> Scratch {
    let (dir, bot) = program(first_move);
    let run = "--game ur --set pieces=2 --games 1 --seed 1 --out run";
    dir.arena(&format!("run {bot} builtin:random {run} {flags}"))
        .ok();
    assert_eq!(count_processes(&dir), 0);
    dir
}

#[test]
fn a_programs_orphans_die_with_its_seat() {
    let dir = play_program("child(lambda: child(leave_group)); os.wait()", "");
    assert_eq!(dir.rows("run/games.csv")[0]["end"], "normal");
}

#[test]
fn a_programs_orphans_die_with_an_arena_that_is_killed() {
    let (dir, bot) = program("child(lambda: child(leave_group)); os.wait(); time.sleep(100)");
    // The arena, the seat, its keeper, the program and the orphan.
    assert_all_die_with_arena(&dir, bot, 5);
}

#[test]
fn a_program_is_charged_for_a_child_that_it_waits_on() {
    let dir = play_program("child(lambda: think(100)); os.wait()", "--move-time 50ms");
    assert!(dir.rows("run/faults.csv")[0]["message"].contains("50ms of CPU time"));
}

#[test]
fn a_program_is_charged_for_children_that_have_gone() {
    // The system counts their time in steps of 10 ms, so the last one or two may go uncounted.
    let many = "[(child(lambda: think(0.01)), os.wait()) for _ in range(40)]";
    let dir = play_program(many, "--game-time 150ms");
    assert_eq!(dir.rows("run/games.csv")[0]["end"], "timeout");
}

#[test]
fn a_programs_processes_share_one_memory_limit() {
    let three =
        "[child(lambda: (b'x' * (12 << 20), time.sleep(100))) for _ in range(3)]; os.wait()";
    let dir = play_program(three, "--memory 36M");
    assert_eq!(dir.rows("run/games.csv")[0]["end"], "memory");
}
