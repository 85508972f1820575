//! Backgammon course agents. These tests need numpy.

use std::env;
use std::process::Command;

use crate::support::{Ran, Scratch, repository};

fn python() -> Command {
    Command::new(env::var_os("ARENA_PYTHON").unwrap_or("python3".into()))
}

fn with_numpy() -> Scratch {
    let found = Ran::from(python().args(["-c", "import numpy"]));
    assert!(
        found.status == Some(0),
        "this test needs numpy: run `python3 -m pip install numpy`, or set ARENA_PYTHON"
    );
    Scratch::new()
}

/// An agent whose `action` has this one line, and knows its legal `moves`.
fn agent(line: &str) -> String {
    format!(
        "import Backgammon\ndef action(board, dice, player, i):
    moves, boards = Backgammon.legal_moves(board, dice, player)\n    {line}\n"
    )
}

#[test]
#[ignore = "needs numpy; scripts/test runs it"]
fn the_supplied_modules_agree_with_other_programs() {
    with_numpy();
    let mut check = python();
    check.args(["-B", "arena/cli/tests/fixtures/check_course_modules.py"]);
    check.arg("games/tests/data/backgammon-legal-plays.jsonl");
    check.env("PYTHONPATH", "sdk/python");
    Ran::from(check.current_dir(repository()))
        .ok()
        .prints("1311 positions");
}

#[test]
#[ignore = "needs numpy; scripts/test runs it"]
fn a_random_agent_plays_both_seats_through_flipped_agent_and_repeats() {
    let dir = with_numpy();
    dir.copy_in("examples/course/agent.py", "ann/agent.py");
    dir.write("ann/Backgammon.py", "raise SystemExit('the wrong module')");
    dir.duel("ann", "--game backgammon --games 40 --strict")
        .ok();
    let all = dir.text("run/games.csv");
    dir.duel(
        "ann/agent.py:name=ann",
        "--game backgammon --games 40 --strict",
    )
    .ok();
    assert_eq!(dir.text("run/games.csv"), all);
}

#[test]
#[ignore = "needs numpy; scripts/test runs it"]
fn an_agent_gets_the_courses_arguments_and_may_spoil_them() {
    let dir = with_numpy();
    let agent = "import numpy as np, Backgammon
expected = None
def action(board, dice, player, i):
    global expected
    assert (board.dtype, board.shape, dice.dtype, dice.shape) == (np.float64, (29,), np.int64, (2,))
    assert player in (1, -1) and i == (expected is not None)
    assert i == 0 or (board == expected).all()
    moves, boards = Backgammon.legal_moves(board, dice, player)
    goes_on = i == 0 and dice[0] == dice[1] and not Backgammon.game_over(boards[-1])
    expected = boards[-1] if goes_on else None
    board[:], dice[:] = 0, 0
    return [tuple(map(float, pair)) for pair in moves[-1]] if moves else []
";
    dir.write("agent.py", agent);
    dir.duel(
        "agent.py",
        "--game backgammon --set larger-die=false --games 6 --strict",
    )
    .ok();
}

#[test]
#[ignore = "needs numpy; scripts/test runs it"]
fn agents_keep_their_folders_names_modules_and_data() {
    let dir = with_numpy();
    for student in ["ann", "bob"] {
        let own =
            format!("import helper\nassert helper.WHO == open('who').read() == '{student}'\n");
        let agent = own + &agent("return moves[0] if moves else []");
        dir.write(&format!("class/{student}/agent.py"), agent);
        dir.write(
            &format!("class/{student}/helper.py"),
            format!("WHO = '{student}'"),
        );
        dir.write(&format!("class/{student}/who"), student);
    }
    dir.duel("class", "--game backgammon --games 1 --strict")
        .ok();
    assert_eq!(dir.entrants(), ["ann", "bob", "random"]);
    dir.leaves_out("class/ann", "ur", "a course agent plays backgammon, not ur");
}

#[test]
#[ignore = "needs numpy; scripts/test runs it"]
fn cheating_forfeits_with_the_rule_named() {
    let dir = with_numpy();
    for (line, rule) in [
        ("return list(moves[0]) * 2", "extra steps"),
        ("return moves[0][:1]", "skipped die"),
        ("return []", "voluntary pass"),
        ("return [(24, 2), (24, 2)]", "impossible jump"),
        ("return [(24, -3)]", "impossible jump"),
        (
            "return moves[0] if dice[0] != dice[1] else [(24, 2)] if i == 0 else 1 / 0",
            "impossible jump",
        ),
        ("return 'resign'", "(from, to) pairs"),
    ] {
        dir.write("agent.py", agent(line));
        dir.forfeits("agent.py", "--game backgammon", "illegal_move", rule);
    }
}

#[test]
#[ignore = "needs numpy; scripts/test runs it"]
fn the_supplied_module_follows_the_larger_die_option() {
    let dir = with_numpy();
    let tell = "print(Backgammon.LARGER_DIE); return moves[0] if moves else []";
    dir.write("agent.py", agent(tell));
    for (value, told) in [("true", "True"), ("false", "False")] {
        let flags = format!("--game backgammon --games 2 --set larger-die={value} --strict");
        dir.duel("agent.py", &flags).ok();
        assert!(dir.text("run/logs/agent.log").starts_with(told));
    }
}
