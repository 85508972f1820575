//! Python bots: one file with one class.

use std::process::Command;

use crate::support::{Ran, Scratch};

/// A folder with `bot.py`, whose `choose` has this one line.
fn with_choose(line: &str) -> Scratch {
    let dir = Scratch::new();
    dir.write("bot.py", bot_with(line));
    dir
}

fn bot_with(line: &str) -> String {
    format!("import os, random, sys\nclass Bot:\n    def choose(self, turn):\n        {line}\n")
}

#[test]
fn the_example_looks_ahead_in_every_game() {
    let dir = Scratch::new();
    dir.copy_in("examples/greedy.py", "greedy.py");
    for game in games::names() {
        dir.duel("greedy.py", &format!("--game {game} --games 1 --strict"))
            .ok();
    }
}

#[test]
fn looking_ahead_shows_what_the_move_then_does() {
    let dir = Scratch::new();
    let bot = "class Bot:
    promised = None
    def choose(self, turn):
        move = turn.moves.pop()
        after = turn.after(move)
        if after.scores:
            assert after.scores == [0.5, 0.5] and after.seat is None and after.view is None
            return move
        assert after.seat == 1 - turn.seat and after.view.moves_played == len(turn.history) + 1
        assert after.view.walls_left[turn.seat] == turn.view.walls_left[turn.seat] - (move.kind != 'pawn')
        assert self.promised in (None, turn.history[-2])
        self.promised = move.text
        return move
";
    dir.write("bot.py", bot);
    dir.duel(
        "bot.py",
        "--game quoridor --set max-moves=12 --games 2 --strict",
    )
    .ok();
}

#[test]
fn a_seed_repeats_the_games_of_a_random_bot_that_prints() {
    let dir = with_choose(
        "print('{\"move\": 99}'); return random.choice(list({m.text for m in turn.moves}))",
    );
    dir.duel("bot.py", "--game ur --games 6 --strict").ok();
    assert!(dir.text("run/logs/bot.log").contains("{\"move\": 99}"));
    dir.arena("run bot.py builtin:random --game ur --games 6 --seed 1 --threads 2 --in-process --out again").ok();
    assert_eq!(dir.text("run/games.csv"), dir.text("again/games.csv"));
    dir.arena("replay run 3 --rerun").ok();
}

#[test]
fn each_way_to_fail_has_its_fault() {
    for (line, end, words) in [
        (
            "return 1 / 0",
            "panic",
            "ZeroDivisionError: division by zero (bot.py, line 4)",
        ),
        ("return self.choose(turn)", "panic", "RecursionError"),
        ("raise ValueError('é' * 10**6)", "panic", "ValueError: éé"),
        ("return input()", "panic", "EOFError"),
        ("return bytearray(1 << 40)", "memory", "MemoryError"),
        ("return None", "illegal_move", "`choose` returned None"),
        (
            "return len(turn.moves)",
            "illegal_move",
            "the legal moves are 0 to",
        ),
        ("return 'e1'", "illegal_move", "`e1` is not a legal move"),
        ("sys.exit(3)", "crash", "SystemExit: 3"),
        (
            "os.abort()",
            "crash",
            if cfg!(unix) {
                "died of SIGABRT"
            } else {
                "Aborted"
            },
        ),
        ("while True: pass", "timeout", "CPU time"),
    ] {
        with_choose(line).forfeits("bot.py", "--game quoridor --move-time 200ms", end, words);
    }
}

#[test]
fn a_file_that_cannot_play_is_left_out_with_the_cause() {
    let dir = Scratch::new();
    let choose = "    def choose(self, turn): return 0\n";
    for (source, words) in [
        ("def choose(:".to_owned(), "SyntaxError"),
        (
            "import no_such_module".to_owned(),
            "No module named 'no_such_module' (install it for",
        ),
        ("x = 1".to_owned(), "no class with a `choose` method"),
        (
            format!("class A:\n{choose}class B:\n{choose}"),
            "(A, B); keep one",
        ),
        (
            format!("class A:\n    GAMES = ['oware']\n{choose}"),
            "it plays oware, not ur",
        ),
        (
            format!("class A:\n    def __init__(self): open('weights')\n{choose}"),
            "FileNotFoundError",
        ),
    ] {
        dir.write("bot.py", source);
        dir.leaves_out("bot.py", "ur", words);
    }
}

#[test]
fn a_missing_or_false_python_leaves_the_bot_out() {
    let dir = with_choose("return 0");
    for (python, words) in [
        ("no-such-python", "no program no-such-python"),
        (
            if cfg!(unix) { "false" } else { "hostname" },
            "not a working Python",
        ),
    ] {
        let mut command =
            dir.command("run bot.py builtin:random builtin:simple --game ur --games 2");
        Ran::from(command.env("ARENA_PYTHON", python))
            .ok()
            .warns(words)
            .warns("ARENA_PYTHON");
    }
}

#[test]
fn options_take_the_types_of_their_defaults() {
    let dir = Scratch::new();
    let bot = "class Bot:
    def __init__(self, depth=1, bold=False, style=None):
        assert (depth, bold, style) == (3, True, '7')
    def choose(self, turn): return 0
";
    dir.write("bot.py", bot);
    dir.duel(
        "bot.py:depth=3,bold=true,style=7,name=deep",
        "--game ur --games 1 --strict",
    )
    .ok();
    assert_eq!(dir.entrants(), ["deep", "random"]);
    dir.leaves_out(
        "bot.py:depth=x",
        "ur",
        "`depth=x` is not allowed: it takes a whole number",
    );
    dir.leaves_out(
        "bot.py:dept=3",
        "ur",
        "the valid ones are depth, bold, style",
    );
}

#[test]
fn a_folder_gives_its_python_bots_whatever_they_are_called() {
    let dir = Scratch::new();
    dir.write("bots/json.py", bot_with("return random.randrange(2)"));
    dir.write(
        "bots/liberty.py",
        bot_with("import _book; return _book.MOVE"),
    );
    dir.write("bots/_book.py", "MOVE = 1");
    dir.duel("bots", "--game ur --games 1 --strict").ok();
    assert_eq!(dir.entrants(), ["json", "liberty", "random"]);
}

#[test]
fn a_bot_reads_its_folder_and_its_virtual_environment_but_nothing_else() {
    let dir = Scratch::new();
    let mut venv = Command::new("python3");
    Ran::from(
        venv.args(["-m", "venv", "--without-pip"])
            .arg(dir.path("env")),
    )
    .ok();
    let version = dir
        .path("env/lib")
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .file_name();
    dir.write(
        &format!("env/lib/{}/site-packages/installed.py", version.display()),
        "",
    );
    dir.write("secret", "");
    dir.write("bot/data", "");
    let bot = "import installed
open('data')
for path, mode in ('../secret', 'r'), ('data', 'w'):
    try: open(path, mode)
    except PermissionError: continue
    raise AssertionError(path)
";
    dir.write("bot/bot.py", bot.to_owned() + &bot_with("return 0"));
    for flag in ["", "--in-process"] {
        let line = format!("run bot/bot.py builtin:random --game ur --games 1 --strict {flag}");
        Ran::from(dir.command(&line).env("ARENA_PYTHON", "env/bin/python")).ok();
    }
}

#[test]
fn the_letter_case_of_an_extension_does_not_matter() {
    let dir = Scratch::new();
    dir.copy_in("examples/greedy.py", "bots/GREEDY.PY");
    dir.add_bot("simple", "bots/SIMPLE.SO");
    dir.duel("bots", "--game ur --games 2 --strict").ok();
    assert_eq!(dir.entrants(), ["GREEDY", "SIMPLE", "random"]);
}
