//! The clocks that bots are held to.

use crate::support::Scratch;

const UR: &str = "--game ur --set pieces=2 --seed 1 --threads 1 --out run";

#[test]
fn a_moves_own_overrun_stands_even_if_it_would_not_recur() {
    let dir = Scratch::with_bots(&["faulty"]);
    // It is never late in the first game of a process, which is where a second try would be.
    let late = "faulty.so:fault=think,amount=150,after=1";
    for batch in [1, 8] {
        let flags = format!("--games 16 --move-time 40ms --batch {batch}");
        dir.arena(&format!("run {late} builtin:random {UR}-{batch} {flags}"))
            .ok();
        let faults = dir.rows(&format!("run-{batch}/faults.csv"));
        assert!(!faults.is_empty());
        for fault in faults {
            assert_eq!([&fault["kind"], &fault["forfeit"]], ["timeout", "true"]);
        }
    }
}

/// Each bot sleeps for longer than it then thinks, so a clock on the wall would have it think not at all.
#[test]
fn python_and_c_bots_can_read_the_clock_that_they_are_held_to() {
    let dir = Scratch::new();
    let python = "import time
class Bot:
    def choose(self, turn):
        time.sleep(0.006)
        while turn.time_used() < 0.004: pass
        return 0
";
    let c = r#"#include <poll.h>
#include "arena.h"
static uint32_t choose(const arena_ur_turn *turn) {
    uint64_t began = arena_cpu_time();
    poll(NULL, 0, 6);
    while (arena_cpu_time() - began < turn->move_time / 250) {}
    return 0;
}
ARENA_EXPORT(ur, choose, arena_no_options);
"#;
    dir.write("snake.py", python);
    dir.write("sea/bot.c", c);
    dir.arena("build sea").ok();
    dir.arena(&format!(
        "run snake.py sea.so {UR} --games 2 --move-time 1s --strict"
    ))
    .ok();
    let thinking: serde_json::Value = serde_json::from_str(&dir.text("run/thinking.json")).unwrap();
    for bot in ["snake", "sea"].map(|name| &thinking[name]) {
        let time = |unit: &str| bot["time"][unit].as_f64().unwrap();
        let each = (time("secs") + time("nanos") / 1e9) / bot["decisions"].as_f64().unwrap();
        assert!((0.0035..0.04).contains(&each), "{thinking}");
    }
}

#[test]
fn a_bot_may_have_its_own_clock_and_an_increment_tops_it_up() {
    let dir = Scratch::new();
    let teller = "class Bot:
    def __init__(self): self.moves = 0
    def choose(self, turn):
        self.moves += 1
        if self.moves == 2: print(turn.move_time, turn.increment, round(turn.time_left, -1))
        return 0
";
    dir.write("teller.py", teller);
    let bots = "teller.py:name=usual teller.py:name=own,move-time=2s,game-time=300s+20s";
    // After some openings, the game ends before a bot has had two moves.
    let run = format!("run {bots} --game kalah --games 2 --seed 1 --out run --strict");
    dir.arena(&format!("{run} --game-time 100s+10s")).ok();
    assert_eq!(
        dir.text("run/logs/usual.log"),
        "None 10.0 110.0\n".repeat(2)
    );
    assert_eq!(dir.text("run/logs/own.log"), "2.0 20.0 320.0\n".repeat(2));
    let ran = dir.arena(&format!("{run} --game-time 100s"));
    ran.exits(2).warns("--game-time 1m 40s+10s, not 1m 40s");
    let ran = dir.arena("compare teller.py:move-time=2 teller.py --game kalah");
    ran.exits(2).warns("with its unit");
}

#[test]
fn a_bot_is_held_to_its_own_clock() {
    let dir = Scratch::with_bots(&["faulty"]);
    let slow = "faulty.so:fault=think,amount=100";
    let bots = format!("{slow},name=rich {slow},name=poor,move-time=20ms");
    dir.arena(&format!("run {bots} {UR} --games 2 --move-time 5s"))
        .ok();
    let games = dir.rows("run/games.csv");
    assert!(
        games.iter().all(|game| game["at_fault"] == "poor"),
        "{games:?}"
    );
}
