//! What `check` and a run say of the bots that classes really bring.

use crate::support::Scratch;

fn with_bot(body: &str) -> Scratch {
    let dir = Scratch::new();
    let source = format!("import random, time\nclass Bot:\n    def choose(self, turn):\n{body}\n");
    dir.write("mine.py", source);
    dir
}

#[test]
fn a_bot_that_uses_its_clock_is_fit_and_is_told_it_in_every_game() {
    let dir = with_bot(
        "        while turn.time_used() < turn.move_time / 1000: pass
        return random.SystemRandom().choice(turn.moves)",
    );
    let check = "check mine.py --game connect-four --move-time 1s --games 3";
    dir.arena(check)
        .ok()
        .prints("is fit")
        .prints("do not repeat");
    let found = &dir.arena(&format!("{check} --json")).json()["checks"][0];
    assert!(found["note"].is_string() && found["seconds_a_game"].as_f64() > Some(0.001));
}

#[test]
fn a_bot_that_returns_a_moves_number_is_found_before_it_plays() {
    for (game, answer, words) in [
        (
            "connect-four",
            "min(m.column for m in turn.moves)",
            "m.column == column",
        ),
        (
            "connect-four",
            "max(int(m.text) for m in turn.moves)",
            "str(number)",
        ),
        ("kalah", "random.choice(turn.moves).pit", "a move's pit"),
        ("oware-abapa", "turn.moves[0].pit", "a move's pit"),
        (
            "othello",
            "8 * turn.moves[0].row + turn.moves[0].column",
            "choose_batch",
        ),
    ] {
        let dir = with_bot(&format!("        return {answer}"));
        dir.arena(&format!("check mine.py --game {game}"))
            .exits(1)
            .prints(words);
        let run =
            format!("run mine.py builtin:random builtin:simple --game {game} --games 2 --json");
        assert_eq!(dir.arena(&run).warns(words).json()["games"], 2);
    }
}

#[test]
fn a_bot_that_returns_an_index_plays() {
    let dir = with_bot("        return len(turn.moves) - 1");
    for game in games::names() {
        let run = format!("run mine.py builtin:random --game {game} --games 1 --strict");
        dir.arena(&run).ok();
    }
}

#[test]
fn an_exception_keeps_its_lines_and_what_was_printed_before_it() {
    let dir = with_bot("        print('thinking hard')\n        return {}['depth']");
    let ran = dir.arena("check mine.py --game ur").exits(1);
    let ran = ran
        .prints("KeyError: 'depth' (mine.py, line 5)")
        .prints("\n    | thinking hard");
    assert_eq!(
        ran.stdout.matches("\n    | Traceback").count(),
        1,
        "{ran:#?}"
    );
    assert!(!ran.stdout.contains("panic"));

    dir.write(
        "mine.py",
        "print('looking for weights')\nraise OSError('none')",
    );
    dir.arena("check mine.py --game ur")
        .exits(1)
        .prints("looking for weights");
    let run = "run mine.py builtin:random builtin:simple --game ur --games 2";
    dir.arena(run).ok().warns("looking for weights");
}

#[test]
fn the_last_output_is_the_last_line_that_was_printed() {
    let dir = with_bot("        print('first\\nsecond\\nthird')\n        return 99");
    let ran = dir
        .arena("run mine.py builtin:random --game ur --games 1")
        .ok();
    ran.prints("its last output: third").prints("| first");
}
