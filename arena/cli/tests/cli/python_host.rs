//! What the host does for a Python bot: seeds, pickles, tracebacks, batches and reuse of processes.

use std::collections::BTreeSet;

use crate::support::{Ran, Scratch};

fn games_of(dir: &Scratch, source: &str, flags: &str) -> String {
    dir.write("bot.py", source);
    dir.duel("bot.py", &format!("--strict {flags}")).ok();
    dir.text("run/games.csv")
}

fn choosing(body: &str) -> String {
    format!("import random\nclass Bot:\n    def choose(self, turn):\n        {body}\n")
}

#[test]
fn an_index_counts_in_the_moves_as_the_bot_left_them() {
    let dir = Scratch::new();
    let games = |body| games_of(&dir, &choosing(body), "--game oware-abapa --games 4");
    let last = games("return turn.moves[-1]");
    assert_eq!(
        games("turn.moves.sort(key=lambda move: -move.pit); return 0"),
        last
    );
    assert_eq!(games("turn.moves = turn.moves[-1:]; return 0"), last);
    assert_eq!(games("return dict(turn.moves[-1], note=1)"), last);
    assert_ne!(
        games("sorted(turn.moves, key=lambda move: -move.pit); return 0"),
        last
    );
}

/// Asserts that two runs give the same games, though their processes play different ones.
fn repeats(dir: &Scratch, source: &str) {
    let games = games_of(dir, source, "--game ur --games 6");
    assert_eq!(
        games_of(dir, source, "--game ur --games 6"),
        games,
        "{source}"
    );
    dir.arena("replay run 5 --rerun").ok();
}

#[test]
fn generators_with_no_seed_and_modules_imported_late_repeat() {
    let dir = Scratch::new();
    repeats(&dir, &choosing("return random.Random().choice(turn.moves)"));
    dir.write("late.py", "import random\nSHIFT = random.randrange(1000)");
    repeats(
        &dir,
        &choosing("import late; return (late.SHIFT + random.randrange(9)) % len(turn.moves)"),
    );
}

#[test]
#[ignore = "needs numpy; scripts/test runs it"]
fn numpy_is_seeded_wherever_it_is_first_imported() {
    let dir = Scratch::new();
    dir.write("net.py", "import numpy as np\nWEIGHTS = np.random.rand(7)");
    let helper = choosing("return int(net.WEIGHTS[:len(turn.moves)].argmax())");
    repeats(&dir, &format!("import net\n{helper}"));
    repeats(
        &dir,
        &choosing("return __import__('numpy').random.randint(len(turn.moves))"),
    );
    repeats(
        &dir,
        &choosing("import numpy; return numpy.random.default_rng().integers(len(turn.moves))"),
    );
}

#[test]
#[ignore = "needs numpy; scripts/test runs it"]
fn bg_competition_is_the_supplied_engine_whatever_lies_beside_the_agent() {
    let dir = Scratch::new();
    let agent = "import BG_Competition as engine, Backgammon
assert engine is Backgammon
action = engine.random_agent";
    dir.write("ann/agent.py", agent);
    let play = || {
        dir.duel("ann/agent.py", "--game backgammon --games 2 --strict")
            .ok()
    };
    play();
    dir.write(
        "ann/BG_Competition.py",
        "raise SystemExit('the wrong module')",
    );
    play();
}

#[test]
fn a_pickle_that_the_bots_own_files_saved_as_main_loads() {
    let dir = Scratch::new();
    let saves = |class: &str| {
        format!(
            "import pickle\nclass {class}: move = 0
if __name__ == '__main__': pickle.dump({class}(), open('{class}.pickle', 'wb')); raise SystemExit\n"
        )
    };
    dir.write("book.py", saves("Book"));
    let loads = "import book\nnet, opening = (pickle.load(open(name + '.pickle', 'rb')) for name in ('Net', 'Book'))\n";
    let source = saves("Net") + loads + &choosing("return net.move + opening.move");
    dir.write("bot.py", &source);
    for file in ["bot.py", "book.py"] {
        Ran::from(
            std::process::Command::new("python3")
                .args(["-B", file])
                .current_dir(dir.path(".")),
        )
        .ok();
    }
    games_of(&dir, &source, "--game ur --games 2");
}

#[test]
fn a_fault_leads_with_its_cause_and_keeps_the_whole_traceback() {
    let dir = Scratch::new();
    let calls = (0..40).map(|depth| format!("def call_{depth}(): call_{}()\n", depth + 1));
    let last = "def call_40():\n    try: int('x')\n    except ValueError: {}['opening']\n";
    dir.write("helper.py", calls.collect::<String>() + last);
    dir.write("bot.py", choosing("import helper; helper.call_0()"));
    let fault = dir.forfeits("bot.py", "--game ur", "panic", "Traceback");
    let message = &fault["message"];
    assert!(
        message.starts_with("KeyError: 'opening' (helper.py, line 43)"),
        "{message}"
    );
    for part in [
        "ValueError: invalid literal",
        "in choose",
        "in call_0",
        "in call_20",
        "in call_39",
    ] {
        assert!(message.contains(part), "{part}: {message}");
    }
    assert!(!message.contains("<arena_"), "{message}");
}

#[test]
fn searching_without_the_package_says_what_to_install() {
    let dir = Scratch::new();
    let hidden = "import sys; sys.modules['arena'] = None\n".to_owned();
    dir.write("bot.py", hidden + &choosing("turn.state()"));
    dir.forfeits(
        "bot.py",
        "--game ur",
        "panic",
        "`turn.state()` needs the arena's Python package",
    );
}

const LOOKS_AHEAD: &str = "import random
def worth(turn, move): return turn.after(move).points[turn.seat] + random.random()
class Bot:
    def __init__(self): self.turns = random.randrange(3)
    def choose(self, turn):
        self.turns += 1
        if self.turns % 3: return random.choice(turn.moves).text
        return max(turn.moves, key=lambda move: worth(turn, move) + len(turn.history) % 2)
";

#[test]
fn the_size_of_a_batch_changes_no_result() {
    let dir = Scratch::new();
    for game in ["dominoes", "oware-abapa"] {
        let flags = format!("--game {game} --games 24");
        let alone = games_of(&dir, LOOKS_AHEAD, &format!("{flags} --batch 1"));
        assert_eq!(
            games_of(&dir, LOOKS_AHEAD, &format!("{flags} --batch 12")),
            alone
        );
    }
    // It counts in an attribute of a function, which it reaches by another name.
    let memo = "def memo(): pass
class Bot:
    first = True
    def choose(self, turn):
        alias = memo
        if self.first: alias.count, self.first = 0, False
        alias.count += 1
        return alias.count % len(turn.moves)";
    let games = |batch| games_of(&dir, memo, &format!("--game ur --games 24 --batch {batch}"));
    assert_eq!(games(12), games(1));
}

#[test]
fn a_fault_is_pinned_on_its_own_game() {
    let dir = Scratch::new();
    for (fails, end) in [
        ("1 / 0", "panic"),
        ("return -1", "illegal_move"),
        ("while True: pass", "timeout"),
    ] {
        let source = format!(
            "import random\nclass Bot:
    def __init__(self): self.fails = random.random() < 0.1
    def choose(self, turn):
        if self.fails:\n            {fails}
        return 0\n"
        );
        dir.write("bot.py", source);
        let results = |batch| {
            dir.duel(
                "bot.py",
                &format!("--game ur --games 24 --move-time 200ms --batch {batch}"),
            )
            .ok();
            let faults = dir.rows("run/faults.csv");
            assert!(!faults.is_empty());
            assert!(
                faults
                    .iter()
                    .all(|row| row["forfeit"] == "true" && row["kind"] == end),
                "{faults:?}"
            );
            dir.text("run/games.csv")
        };
        assert_eq!(results(12), results(1));
    }
}

/// Plays a bot that imports a stand-in for a large library, and gives the number of processes that
/// loaded the bot, and the number that imported the library.
fn loads_and_imports(more: &str) -> (usize, usize) {
    let dir = Scratch::new();
    dir.write("lib/pandas.py", "import os\nIMPORT = os.urandom(8).hex()");
    let source = format!(
        "import os, pandas
assert not hasattr(pandas, 'deals')
pandas.deals = []
print(pandas.IMPORT)
if 'ARENA_TEMP' in os.environ: open(os.environ['ARENA_TEMP'] + '/deals', 'x')
{more}\n{}",
        choosing("return 0")
    );
    dir.write("ann/bot.py", source);
    let line = "run ann/bot.py:name=ann builtin:random builtin:simple builtin:heuristic --game ur --games 2 --threads 1 --strict --out run";
    Ran::from(dir.command(line).env("PYTHONPATH", dir.path("lib"))).ok();
    let log = dir.text("run/logs/ann.log");
    (
        log.lines().count(),
        log.lines().collect::<BTreeSet<_>>().len(),
    )
}

#[test]
fn libraries_are_imported_once_but_no_match_inherits_anything_from_another() {
    assert_eq!(loads_and_imports(""), (6, 1));
}

#[test]
fn a_process_that_outlives_its_match_is_not_left_for_the_next() {
    let daemon = "if os.fork() == 0:\n    if os.fork() == 0: __import__('time').sleep(600)\n    os._exit(0)\nos.wait()";
    assert_eq!(loads_and_imports(daemon), (6, 6));
}

#[test]
fn a_breakpoint_in_a_run_says_where_it_would_stop() {
    let dir = Scratch::new();
    dir.write("bot.py", choosing("breakpoint()"));
    dir.forfeits(
        "bot.py",
        "--game ur",
        "panic",
        "stops only under `arena analyse`",
    );
}

#[test]
fn a_bot_in_training_keeps_what_it_learns_and_its_opponents_stay_in_the_sandbox() {
    let dir = Scratch::new();
    let learner = "games = int(open('games').read())
class Bot:
    def choose(self, turn): return 0
    def on_game_over(self, result):
        global games
        games += 1
        with open('games', 'w') as file: file.write(str(games))
";
    for team in ["ann", "ben"] {
        dir.write(&format!("{team}/bot.py"), learner);
        dir.write(&format!("{team}/games"), "0");
    }
    let train = |more: &str| {
        dir.arena(&format!(
            "run builtin:random builtin:simple --train ann --game ur --games 10 {more}"
        ))
    };
    train("--strict --out first").ok();
    assert_eq!(dir.text("ann/games"), "20");
    train("--strict --out second").ok();
    assert_eq!(dir.text("ann/games"), "40");
    train("ben --out third").ok();
    assert!(dir.text("third/faults.csv").contains("PermissionError"));
    assert_eq!(dir.text("ben/games"), "0");
    train("--threads 2").exits(2).warns("leave out");
}
