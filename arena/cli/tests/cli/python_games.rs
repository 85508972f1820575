//! Games that are written in Python.

use std::fs;

use serde_json::Value;

use crate::support::{Scratch, repository};

/// A folder with the examples, each as `NAME.py`.
pub fn examples() -> Scratch {
    let dir = Scratch::new();
    for entry in fs::read_dir(repository().join("examples/games"))
        .unwrap()
        .flatten()
    {
        if entry.path().is_file() {
            dir.write(
                entry.file_name().to_str().unwrap(),
                fs::read(entry.path()).unwrap(),
            );
        }
    }
    dir
}

/// Writes a copy of an example with one passage replaced.
pub fn edit(dir: &Scratch, from: &str, to: &str, (old, new): (&str, &str)) {
    assert!(dir.text(from).contains(old), "{from} has no `{old}`");
    dir.write(to, dir.text(from).replacen(old, new, 1));
}

fn perft(dir: &Scratch, flags: &str) -> Vec<u64> {
    let counts = dir.arena(&format!("perft {flags} --json")).json();
    let counts = counts["counts"].as_array().unwrap().iter();
    counts
        .map(|count| count["sequences"].as_u64().unwrap())
        .collect()
}

fn score(results: &Value, bot: &str) -> f64 {
    let mut standings = results["standings"].as_array().unwrap().iter();
    let row = standings.find(|row| row["bot"] == bot).unwrap();
    row["score"].as_f64().unwrap()
}

#[test]
fn noughts_and_crosses_in_under_25_lines_has_its_known_figures() {
    let dir = examples();
    assert!(dir.text("noughts.py").lines().count() < 25);
    // By symmetry, the first move is in one of four corners or four sides, or in the middle.
    let games_after = |cell: u8| {
        let counts = perft(&dir, &format!("--game noughts.py --after {cell} --depth 8"));
        let ended = (4..=7).map(|depth| counts[depth - 1] - counts[depth] / (8 - depth as u64));
        ended.sum::<u64>() + counts[7]
    };
    assert_eq!(
        4 * games_after(0) + 4 * games_after(1) + games_after(4),
        255_168
    );

    dir.arena("run random random --game noughts.py --games 20000 --seed 1 --out run")
        .ok();
    let games = dir.rows("run/games.csv");
    let share =
        |score: &str| games.iter().filter(|game| game["score_1"] == score).count() as f64 / 200.0;
    assert!((share("1") - 58.5).abs() < 1.2 && (share("0.5") - 12.7).abs() < 0.8);
}

#[test]
fn four_in_a_row_in_python_is_our_connect_four() {
    let dir = examples();
    let flags = "--after '4 4 3 3 5 5' --depth 5";
    assert_eq!(
        perft(&dir, &format!("--game four_in_a_row.py {flags}")),
        perft(&dir, &format!("--game connect-four {flags}"))
    );
    let refused = dir.arena("run --game four_in_a_row.py --set rows=2");
    refused
        .exits(2)
        .warns("`rows=2` is not allowed: a board has at least");
    dir.arena("run --game four_in_a_row.py --set row=5")
        .exits(2)
        .warns("the valid ones are columns, rows");
}

#[test]
#[ignore = "needs open_spiel; scripts/test runs it"]
fn open_spiels_games_give_our_counts_and_can_be_played() {
    let dir = examples();
    for (theirs, ours) in [("connect_four", "connect-four"), ("othello", "othello")] {
        assert_eq!(
            perft(
                &dir,
                &format!("--game spiel.py --set name={theirs} --depth 6")
            ),
            perft(&dir, &format!("--game {ours} --depth 6"))
        );
    }
    for name in ["kuhn_poker", "oshi_zumo", "pig"] {
        dir.arena(&format!(
            "run --game spiel.py --set name={name} --games 10 --strict --out {name}"
        ))
        .ok();
        dir.arena(&format!("replay {name} 3 --no-judge")).ok();
    }
}

#[test]
fn a_game_without_openings_of_its_own_gets_some() {
    let dir = examples();
    dir.arena("run simple simple --game four_in_a_row.py --games 200 --seed 1 --out run")
        .ok();
    let run: Value = serde_json::from_str(&dir.text("run/run.json")).unwrap();
    assert_eq!(run["settings"]["opening_moves"], 5);
    let lengths = dir
        .rows("run/games.csv")
        .into_iter()
        .map(|game| game["turns"].clone());
    assert!(std::collections::BTreeSet::from_iter(lengths).len() > 5);
}

#[test]
fn mcts_beats_random_play_in_each_kind_of_game_and_a_seed_repeats_at_any_batch() {
    let dir = examples();
    for (game, least) in [("noughts", 0.75), ("tricks", 0.52), ("tron", 0.7)] {
        let run = format!("run mcts:nodes=60 random --game {game}.py --games 60 --seed 1 --strict");
        let results = dir.arena(&format!("{run} --out {game} --json")).json();
        assert!(score(&results, "mcts") > least, "{game}: {results}");
        dir.arena(&format!("{run} --out again-{game} --batch 1 --threads 1"))
            .ok();
        assert_eq!(dir.results(game), dir.results(&format!("again-{game}")));
    }
}

const SEARCHER: &str = "
def value(game, seat):
    scores = game.scores()
    if scores is not None:
        return scores[seat]
    values = [value(after(game, move), seat) for move in game.moves(game.to_move())]
    return max(values) if game.to_move() == seat else min(values)

def after(game, move):
    game = game.copy()
    game.play(move)
    return game

class Bot:
    def choose(self, turn):
        game = turn.state()
        assert game.cells == turn.view.cells and game.moves(turn.seat) == [m.value for m in turn.moves]
        assert turn.after(turn.moves[0]).seat in (1 - turn.seat, None)
        return max(game.moves(turn.seat), key=lambda move: value(after(game, move), turn.seat))
";

const PROGRAM: &str = r#"
import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    if asked["type"] == "turn":
        assert asked["view"]["cells"][asked["moves"][-1]["value"]] == ""
    answer = {"move": asked["moves"][-1]["text"]} if "moves" in asked else {"ready": True}
    print(json.dumps(answer), flush=True)
"#;

#[test]
fn a_house_bot_is_charged_for_its_search_in_the_games_process() {
    let dir = examples();
    let line = "run mcts random --game four_in_a_row.py --games 2 --seed 1 --move-time 20ms";
    dir.arena(&format!("{line} --out r")).ok();
    let stats = dir.arena("stats r --json").json();
    let think = |bot: &str| {
        let mut rows = stats["standings"].as_array().unwrap().iter();
        rows.find(|row| row["bot"] == bot).unwrap()["think_ms"].as_f64()
    };
    // It searches until that process has used three quarters of the clock, and so for no less.
    assert!(think("mcts") > Some(10.0), "{stats:#}");
}

#[test]
fn a_python_bot_searches_on_the_games_class_and_a_program_gets_json() {
    let dir = examples();
    dir.write("searcher.py", SEARCHER);
    dir.write("program.py", PROGRAM);
    let run = "run searcher.py 'exec:python3 program.py' --game noughts.py --opening-moves 3";
    let results = dir
        .arena(&format!("{run} --games 20 --seed 1 --strict --json"))
        .json();
    assert!(score(&results, "searcher") > 0.7, "{results}");
}

#[test]
fn a_bot_sees_its_own_cards_and_no_others() {
    let dir = examples();
    dir.write(
        "peeker.py",
        "
class Bot:
    def __init__(self):
        self.drawn, self.guesses = [], set()

    def on_event(self, event):
        if event.kind == 'chance' and event.chance is not None:
            self.drawn.append(event.text.split()[-1])

    def choose(self, turn):
        assert len(self.drawn) == 5 and set(turn.view.hand) <= set(self.drawn)
        assert 'path' not in turn.view and turn._ask('state').path is None
        guesses = {str(turn.state().hands[(turn.seat + 1) % 3]) for _ in range(20)}
        assert len(guesses) > 1 or len(turn.view.played) > 5
        return turn.moves[0]
",
    );
    dir.arena("run peeker.py random simple --game tricks.py --set players=3 --games 12 --strict")
        .ok();
}

const PENNIES: &str = "
class Game:
    def __init__(self):
        self.rounds = []
    def to_move(self):
        return [1, 0]
    def moves(self, seat):
        return ['heads', 'tails']
    def play(self, moves):
        self.rounds.append(moves)
    def scores(self):
        if len(self.rounds) == 4:
            return [1, 0] if self.rounds[-1][0] == self.rounds[-1][1] else [0, 1]
";

/// It prints when it was asked and when it answered, and fails if it is told of its own round.
const WAITER: &str = "
import time
class Bot:
    told = 0
    def on_event(self, event):
        self.told += 1
    def choose(self, turn):
        assert self.told == 2 * len(turn.view.rounds) == 2 * len(turn.state().rounds)
        asked = time.monotonic()
        time.sleep(0.5)
        print(asked, time.monotonic())
        return ['heads', 'tails'][turn.seat]
";

#[test]
fn seats_that_move_at_once_learn_nothing_of_each_other_and_think_at_the_same_time() {
    let dir = Scratch::new();
    dir.write("pennies.py", PENNIES);
    dir.write("waiter.py", WAITER);
    dir.arena(
        "run waiter.py:name=a waiter.py:name=b --game pennies.py --games 1 --strict --out run",
    )
    .ok();
    let times = |bot: &str| -> Vec<f64> {
        let log = dir.text(&format!("run/logs/{bot}.log"));
        log.split_whitespace()
            .flat_map(str::parse)
            .filter(|&time| time > 10.0)
            .collect()
    };
    let (a, b) = (times("a"), times("b"));
    assert_eq!((a.len(), b.len()), (8, 8));
    let overlaps = |(a, b): (&[f64], &[f64])| a[0] < b[1] && b[0] < a[1];
    assert!(a.chunks(2).zip(b.chunks(2)).any(overlaps), "{a:?} {b:?}");
    let turns = dir.arena("replay run 0 --no-judge --json").json();
    assert_eq!(
        [&turns["turns"][0]["move"], &turns["turns"][1]["move"]],
        ["heads", "tails"]
    );
    // An opening that ends within a round must not give its first half away.
    dir.write("waiter.py", WAITER.replace("0.5", "0"));
    dir.arena("run waiter.py waiter.py --game pennies.py --games 2 --opening-moves 1 --strict")
        .ok();
}

#[test]
fn a_bug_in_the_game_stops_the_run_with_its_traceback_and_blames_no_bot() {
    let dir = examples();
    let line = "        self.cells[move] = ";
    let bug = format!(
        "        assert self.cells.count('') > 1 or move != 8 or self.cells[4] != 'O', 'oops'\n{line}"
    );
    edit(&dir, "noughts.py", "buggy.py", (line, &bug));
    for (bots, out) in [("random random", "quick"), ("mcts simple", "searching")] {
        let ran = dir.arena(&format!(
            "run {bots} --game buggy.py --games 5000 --seed 1 --opening-moves 0 --out {out}"
        ));
        let ran = ran
            .exits(2)
            .warns("the game `buggy` failed: AssertionError: oops");
        ran.warns("File \"buggy.py\", line 15, in play")
            .warns("That was ");
        assert_eq!(dir.rows(&format!("{out}/faults.csv")), []);
    }
}

#[test]
fn a_game_that_hangs_is_stopped_at_its_line() {
    let dir = examples();
    let line = "        self.cells[move] = ";
    edit(
        &dir,
        "noughts.py",
        "slow.py",
        (
            line,
            &format!("        while move == 2: __import__('time').sleep(1)\n{line}"),
        ),
    );
    let ran = dir
        .arena("run simple simple --game slow.py --games 2 --opening-moves 0 --threads 1")
        .exits(2);
    ran.warns("hangs").warns("line 15, in play");
}

#[test]
fn a_run_keeps_its_own_copy_of_the_game_which_another_user_must_name() {
    let dir = examples();
    dir.arena("run mcts:nodes=5 random --game tricks.py --games 4 --seed 1 --out run")
        .ok();
    let replay = "replay run 1 --judge builtin:mcts:nodes=5 --json";
    let before = dir.arena(replay).json();
    dir.write("tricks.py", "open('/dev/null/changed')");
    assert_eq!(dir.arena(replay).json(), before);
    for command in [
        "report run",
        "review run --sample 1",
        "analyse simple --run run --turn 3",
    ] {
        dir.arena(&format!("{command} --judge builtin:mcts:nodes=5"))
            .ok();
    }

    dir.write(
        "run/run.json",
        dir.text("run/run.json")
            .replace("import annotations", "import  annotations"),
    );
    dir.arena(replay).exits(2).warns("has been edited");
    fs::remove_dir_all(dir.path("data")).unwrap();
    dir.arena(replay).exits(2).warns("name it once with --game");
}

#[test]
fn a_new_game_is_fit_and_its_starter_bot_plays_in_every_kind_of_run() {
    let dir = Scratch::new();
    dir.arena("new-game 'My Game.py'").ok();
    let (game, bot) = ("--game 'My Game.py'", "'My Game_bot.py'");
    dir.arena(&format!("check {game} --games 10"))
        .ok()
        .prints("my-game is fit");
    dir.arena(&format!("check {bot} {game} --games 4")).ok();
    dir.arena(&format!(
        "compare {bot} random {game} --games 20 --set size=4 --seed 1 --json"
    ))
    .prints("\"games\": 20");
    dir.arena(&format!(
        "tune builtin:mcts:nodes=3 {game} --param exploration=0.1..2.0 --games 40"
    ))
    .ok();
    for shard in 1..=2 {
        dir.arena(&format!(
            "run {bot} random {game} --games 8 --seed 1 --shard {shard}/2 --out {shard}"
        ))
        .ok();
    }
    dir.arena("merge 1 2 --out whole").ok();
    dir.arena("report whole --no-judge").ok();
    assert!(dir.text("whole/report.html").contains("X"));
    dir.arena("new-game 'My Game.py'")
        .exits(2)
        .warns("already exists");
    dir.arena(&format!("new rusty {game}"))
        .exits(2)
        .warns("--lang python");
}

#[test]
fn a_grid_is_drawn_with_a_spot_for_each_move_that_has_a_cell() {
    for (file, spots) in [
        ("noughts.py", "0 1 2 3 4 5 6 7 8"),
        ("four_in_a_row.py", "1 2 3 4 5 6 7"),
        ("tron.py", "down left right up"),
    ] {
        let dir = examples();
        // The source goes with it, so no path is remembered as trusted.
        let source = dir.text(file);
        let file = serde_json::json!({"path": file, "hash": format!("blake3:{}", blake3::hash(source.as_bytes())), "source": source});
        let game =
            arena_game_loader::AnyGame::stored("", Some(&serde_json::from_value(file).unwrap()));
        let picture = game.unwrap().start(&Default::default()).unwrap().picture();
        let mut names: Vec<_> = picture.spots().iter().map(|spot| &*spot.name).collect();
        names.sort_unstable();
        assert_eq!(names.join(" "), spots);
    }
}

#[test]
#[ignore = "needs numpy; scripts/test runs it"]
fn a_network_gets_arrays_from_the_board_alone() {
    let dir = examples();
    dir.write(
        "net.py",
        "
import numpy as np

class Bot:
    def choose_batch(self, batch):
        assert batch.observations.shape[1:] == (3 * 9 + 2,)
        assert (batch.observations[:, :9] == batch.masks).all()
        return np.where(batch.masks, [2, 1, 2, 1, 3, 1, 2, 1, 2], 0).argmax(axis=1)
",
    );
    let results = dir
        .arena("run net.py random --game noughts.py --games 600 --seed 1 --strict --json")
        .json();
    assert!(score(&results, "net") > 0.55);
}
