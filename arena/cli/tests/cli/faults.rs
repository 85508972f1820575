//! A broken bot forfeits its own game, and changes no other.

use std::sync::LazyLock;

use crate::support::{Row, Scratch};

/// With this seed, `one_in=6` dooms one of these games, and not the first.
const RUN: &str = "--game ur --set pieces=2 --games 8 --seed 1 --threads 1";
/// For the faults that use up memory, which takes time too.
const SMALL: &str = "--memory 16M";
const QUICK: &str = "--move-time 40ms";

const SEGFAULT: &str = if cfg!(unix) {
    "SIGSEGV"
} else {
    "access violation"
};
const ABORT: &str = if cfg!(unix) {
    "SIGABRT"
} else {
    "died of an abort"
};

/// So many milliseconds, and enough more that this system's clock cannot miss them.
fn late(milliseconds: u128) -> u128 {
    milliseconds + 2 * arena_os::CLOCK_ERROR.as_millis()
}

fn play(options: &str, flags: &str) -> Scratch {
    let dir = Scratch::with_bots(&["faulty"]);
    let line = format!("run faulty.so:{options} builtin:random {RUN} --out run {flags}");
    dir.arena(&line).ok();
    dir
}

static SOUND: LazyLock<Vec<Row>> = LazyLock::new(|| play("fault=none", "").rows("run/games.csv"));

/// Asserts that exactly one game differs from a sound bot's, and gives that forfeit's fault.
#[track_caller]
fn only_forfeit(dir: &Scratch, end: &str) -> Row {
    let (games, mut faults) = (dir.rows("run/games.csv"), dir.rows("run/faults.csv"));
    faults.retain(|fault| fault["forfeit"] == "true");
    let pairs = games.iter().zip(&*SOUND);
    let changed: Vec<_> = pairs.filter(|(game, sound)| game != sound).collect();
    let counts = (games.len(), changed.len(), faults.len());
    assert_eq!(counts, (8, 1, 1), "{faults:#?}");
    let (game, fault) = (changed[0].0, faults.remove(0));
    let result = [&game["end"], &game["at_fault"], &game["winner"]];
    assert_eq!(result, [end, "faulty", "random"], "{fault:#?}");
    let row = ["game_id", "bot", "kind"].map(|column| &fault[column]);
    assert_eq!(row, [&game["game_id"], "faulty", end]);
    fault
}

#[track_caller]
fn forfeits_at(moments: &[(&str, u32)], fault: &str, flags: &str, end: &str, words: &str) {
    for (moment, batch) in moments {
        let options = format!("fault={fault},at={moment},one_in=6");
        let dir = play(&options, &format!("--batch {batch} {flags}"));
        let message = &only_forfeit(&dir, end)["message"];
        assert!(message.contains(words), "{options}: {message}");
    }
}

const IN_A_MOVE: &[(&str, u32)] = &[("move", 1), ("move", 256)];
const IN_A_GAME: &[(&str, u32)] = &[("move", 1), ("move", 256), ("create", 256), ("drop", 256)];

/// Asserts that each fault at load leaves its bot out, and the others play.
#[track_caller]
fn are_left_out(faults: &[(&str, &str)], flags: &str) {
    let dir = Scratch::with_bots(&["faulty"]);
    let bot = |(fault, _): &(&str, &str)| format!("faulty.so:at=load,fault={fault} ");
    let bots: String = faults.iter().map(bot).collect();
    let line = format!("run {bots} builtin:random builtin:simple {RUN} --out run {flags}");
    let warnings = dir.arena(&line).ok().stderr;
    for (fault, words) in faults {
        let names = |line: &&str| line.contains(&format!("fault={fault}:"));
        let warning = warnings.lines().find(names).unwrap();
        assert!(warning.contains(words), "{warning}");
    }
    assert_eq!(dir.rows("run/games.csv").len(), 8);
}

#[test]
fn an_illegal_move_forfeits() {
    forfeits_at(IN_A_MOVE, "illegal", "", "illegal_move", "legal moves are");
}

#[test]
fn a_panic_forfeits_with_its_message() {
    forfeits_at(IN_A_GAME, "panic", "", "panic", "on purpose");
    forfeits_at(IN_A_GAME, "panic", "--in-process", "panic", "on purpose");
}

#[test]
fn a_segfault_forfeits_with_what_c_last_printed() {
    let words = &format!("{SEGFAULT}; its last output: about to crash");
    forfeits_at(IN_A_GAME, "segfault", "", "crash", words);
    #[cfg(unix)]
    forfeits_at(&[("move", 1)], "raise", "", "crash", "SIGSEGV");
}

#[test]
fn an_abort_forfeits() {
    forfeits_at(IN_A_GAME, "abort", "", "crash", ABORT);
}

#[test]
fn an_exit_forfeits_even_with_status_0() {
    forfeits_at(IN_A_GAME, "exit", "", "crash", "exited with status 0");
}

#[test]
fn a_stack_overflow_forfeits() {
    forfeits_at(IN_A_GAME, "overflow", "", "crash", "overflowed its stack");
}

#[test]
fn an_endless_loop_forfeits() {
    forfeits_at(IN_A_MOVE, "loop", QUICK, "timeout", "40ms of CPU time");
}

#[test]
fn an_endless_sleep_forfeits() {
    forfeits_at(IN_A_GAME, "sleep", QUICK, "timeout", "slept");
}

#[test]
fn a_bot_that_stops_itself_forfeits() {
    forfeits_at(&[("move", 1)], "stop", QUICK, "timeout", "slept");
}

#[test]
fn a_late_move_forfeits_even_inside_a_batch() {
    forfeits_at(
        IN_A_MOVE,
        &format!("think,amount={}", late(50)),
        QUICK,
        "timeout",
        "CPU time",
    );
    forfeits_at(IN_A_MOVE, "nap,amount=900", QUICK, "timeout", "slept");
}

#[test]
fn a_runaway_allocation_forfeits() {
    forfeits_at(IN_A_GAME, "hog", SMALL, "memory", "16 MiB");
}

#[test]
fn a_runaway_allocation_is_a_memory_fault_even_if_the_clock_runs_out_first() {
    let flags = "--memory 128M --move-time 10ms";
    forfeits_at(&[("move", 1)], "hog", flags, "memory", "128 MiB");
}

#[test]
fn memory_that_is_refused_forfeits_however_the_bot_dies_of_it() {
    for fault in [
        "reserve",
        "huge",
        "malloc_crash",
        "malloc_exit",
        "malloc_panic",
    ] {
        forfeits_at(IN_A_MOVE, fault, SMALL, "memory", "memory");
    }
    let flags = format!("{SMALL} {QUICK}");
    forfeits_at(&[("move", 1)], "malloc_loop", &flags, "memory", "memory");
}

#[test]
fn a_fault_at_load_leaves_the_bot_out() {
    let faults = [
        ("panic", "on purpose"),
        ("segfault", SEGFAULT),
        ("abort", ABORT),
        ("exit", "exited"),
        ("overflow", "stack"),
        ("hog", "16 MiB"),
        ("huge", "16 MiB"),
    ];
    are_left_out(&faults, SMALL);
}

#[test]
fn a_hang_at_load_leaves_the_bot_out() {
    are_left_out(&[("sleep", "slept")], QUICK);
}

#[test]
fn a_bot_that_meddles_with_its_channel_harms_only_itself() {
    forfeits_at(IN_A_MOVE, "babble", "", "crash", "channel");
    let dir = play("fault=close,one_in=6", "");
    only_forfeit(&dir, "crash");

    let dir = play("fault=scribble,at=moves", "--batch 256");
    let is_sound = |(game, sound): (&Row, &Row)| game == sound || game["at_fault"] == "faulty";
    assert!(dir.rows("run/games.csv").iter().zip(&*SOUND).all(is_sound));
}

#[test]
fn the_summary_says_how_to_replay_a_fault_and_strict_fails() {
    let dir = Scratch::with_bots(&["faulty"]);
    let bots = "faulty.so:fault=abort,one_in=6 builtin:random";
    let ran = dir.arena(&format!("run {bots} {RUN} --out run --strict"));
    let id = &only_forfeit(&dir, "crash")["game_id"];
    let replay = format!("replay run {id} --rerun");
    ran.exits(1).prints(&replay);
    dir.arena(&replay).ok().prints(ABORT);
}

#[test]
fn a_fault_that_does_not_recur_alone_is_reported_and_costs_nothing() {
    let dir = play("fault=abort,after=1", "--batch 256");
    assert_eq!(dir.rows("run/games.csv"), *SOUND);
    let faults = dir.rows("run/faults.csv");
    assert!(!faults.is_empty());
    assert!(faults.iter().all(|fault| fault["forfeit"] == "false"));
}

#[test]
fn hangs_that_do_not_recur_alone_cannot_stall_a_run() {
    let dir = Scratch::with_bots(&["faulty"]);
    let bots = "faulty.so:fault=sleep,at=create,after=1 builtin:random";
    let flags = "--game ur --set pieces=2 --games 40 --threads 1 --batch 1 --out run --strict";
    dir.arena(&format!("run {bots} {flags} {QUICK}")).ok();
    // Were it always given a second game, it would hang in 19.
    assert!((2..12).contains(&dir.rows("run/faults.csv").len()));
}

/// The rows of the games that a bot had no part in, less the ids that other pairings shift.
fn games_without(dir: &Scratch, run: &str, bot: &str) -> Vec<Row> {
    let mut games = dir.rows(&format!("{run}/games.csv"));
    games.retain(|game| game["bot_1"] != bot && game["bot_2"] != bot);
    games.iter_mut().for_each(|game| _ = game.remove("game_id"));
    games
}

#[test]
fn a_bot_that_keeps_failing_is_disqualified_and_counts_for_nothing() {
    let dir = Scratch::with_bots(&["faulty", "simple"]);
    let (others, flags) = ("simple.so builtin:random", "--game ur --games 30 --seed 1");
    let broken = "faulty.so:fault=segfault";
    dir.arena(&format!("run {broken} {others} {flags} --out with"))
        .ok();
    dir.arena(&format!("run {others} {flags} --out without"))
        .ok();

    let games = dir.rows("with/games.csv");
    let count = |end| games.iter().filter(|game| game["end"] == end).count();
    assert_eq!(["crash", "disqualified", "normal"].map(count), [10, 50, 30]);
    let honest = |run| games_without(&dir, run, "faulty");
    assert_eq!(honest("with"), honest("without"));

    let figures = |run: &str| {
        let standings = dir.arena(&format!("stats {run} --json")).json();
        [0, 1].map(|rank| {
            ["bot", "games", "score", "elo"].map(|key| standings["standings"][rank][key].clone())
        })
    };
    assert_eq!(figures("with"), figures("without"));
}

#[test]
fn a_bot_that_seldom_fails_plays_on_with_the_same_games_at_any_batch() {
    let dir = Scratch::with_bots(&["faulty"]);
    let run = "run faulty.so:fault=illegal,one_in=20 builtin:random --game ur --set pieces=2 --games 400 --seed 1";
    dir.arena(&format!("{run} --out a --threads 2")).ok();
    dir.arena(&format!("{run} --out b --threads 1 --batch 256"))
        .ok();
    let faults = dir.rows("a/faults.csv");
    assert!(faults.len() > 10);
    assert!(faults.iter().all(|fault| fault["kind"] == "illegal_move"));
    assert_eq!(dir.text("a/games.csv"), dir.text("b/games.csv"));
}

#[test]
fn the_other_seats_share_a_forfeited_game() {
    let dir = Scratch::with_bots(&["faulty"]);
    let bots = "faulty.so:fault=abort,at=create builtin:random builtin:simple";
    let flags = "--game dominoes --set players=3 --games 3 --out run";
    dir.arena(&format!("run {bots} {flags}")).ok();
    let games = dir.rows("run/games.csv");
    assert_eq!(games.len(), 3);
    for (game, seat) in games
        .iter()
        .flat_map(|game| [1, 2, 3].map(|seat| (game, seat)))
    {
        let is_broken = game[&format!("bot_{seat}")] == "faulty";
        let score: f64 = game[&format!("score_{seat}")].parse().unwrap();
        assert_eq!(score, if is_broken { 0.0 } else { 0.5 });
        assert_eq!([&game["winner"], &game["at_fault"]], ["", "faulty"]);
    }
}

#[track_caller]
fn assert_harmless(text: &str) {
    assert_eq!(text.chars().find(|&c| c.is_control() && c != '\n'), None);
}

#[test]
fn a_flood_of_output_is_capped_and_changes_no_game() {
    let dir = play("fault=chatter,at=create", "");
    assert_eq!(dir.rows("run/games.csv"), *SOUND);
    assert_harmless(&dir.text("run/logs/faulty.log"));

    let dir = play("fault=flood,one_in=6", "--batch 1 --move-time 200ms");
    assert!(only_forfeit(&dir, "timeout")["message"].len() < 32 << 10);
    let log = dir.text("run/logs/faulty.log");
    assert!(log.len() == 1 << 20 && log.ends_with("later output was dropped]\n"));
}

#[test]
fn a_name_or_message_holds_no_escape_code_and_no_formula() {
    let dir = Scratch::with_bots(&["faulty"]);
    let bots = "'faulty.so:fault=hostile_panic,name==1+\x1b[2J' builtin:random";
    let ran = dir.arena(&format!("run {bots} {RUN} --out run")).ok();
    assert_harmless(&(ran.stdout + &ran.stderr));
    for file in ["games", "faults", "standings", "pairings"] {
        let rows = dir.rows(&format!("run/{file}.csv"));
        assert!(!rows.is_empty());
        for cell in rows.iter().flat_map(Row::values) {
            assert_harmless(cell);
            assert!(!cell.starts_with('='), "{cell}");
        }
    }
}

#[test]
fn bots_are_told_the_clocks_that_the_user_set_and_not_the_guards() {
    let log = |flags| play("fault=tell", flags).text("run/logs/faulty.log");
    assert!(log("").starts_with("told None and None"));
    assert!(log("--move-time 2s --game-time 3m").starts_with("told Some(2s) and Some(180s)"));
}

#[test]
fn a_bot_that_uses_half_its_move_time_forfeits_nothing() {
    let dir = play("fault=think,amount=20", &format!("{QUICK} --batch 256"));
    assert_eq!(dir.rows("run/games.csv"), *SOUND);
}

#[test]
fn the_time_of_a_bots_threads_is_its_own() {
    let fault = &format!("think_in_thread,amount={}", late(60));
    forfeits_at(&[("move", 1)], fault, QUICK, "timeout", "CPU time");
}

#[test]
fn game_time_adds_up_over_a_game_and_starts_afresh_in_the_next() {
    let clock = "--game-time 50ms";
    let fault = "think,amount=30";
    forfeits_at(&[("moves", 256)], fault, clock, "timeout", "game time");
    let dir = play("fault=think,amount=20", clock);
    assert_eq!(dir.rows("run/games.csv"), *SOUND);
}

#[test]
fn short_moves_use_up_the_game_time_even_on_a_coarse_clock() {
    let (fault, clock) = ("think,amount=20", "--game-time 25ms");
    forfeits_at(&[("moves", 256)], fault, clock, "timeout", "game time");
}

#[test]
fn the_memory_limit_is_on_the_peak() {
    let spike = "fault=spike,amount=32,one_in=6";
    only_forfeit(&play(spike, "--memory 24M"), "memory");
    assert_eq!(play(spike, "--memory 48M").rows("run/games.csv"), *SOUND);
}

#[test]
fn a_limit_out_of_range_is_refused_with_its_rule() {
    let dir = Scratch::new();
    let refused = |flag: &str| dir.arena(&format!("run --game ur {flag}")).exits(2);
    refused("--move-time 100").warns("with its unit");
    refused("--game-time 0s").warns("from 1ms");
    refused("--memory 512").warns("from 8M");
    refused(&format!("builtin:simple:name={}", "n".repeat(65))).warns("1 to 64");
    refused(&format!("builtin:simple:key={}", "v".repeat(5000))).warns("4096");
    refused(&"builtin:simple ".repeat(501)).warns("500 bots");
}
