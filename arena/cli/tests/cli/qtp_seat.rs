//! Engines seated through `qtp:`.

use crate::support::Scratch;

fn with_stand_in() -> Scratch {
    let dir = Scratch::new();
    dir.copy_in("arena/cli/tests/fixtures/qtp_engine.py", "engine.py");
    dir
}

#[test]
fn an_engine_that_checks_nothing_is_kept_in_step_through_openings_and_forced_moves() {
    let dir = with_stand_in();
    let flags = "--game quoridor --set size=5 --set walls=6 --opening-moves 5 --games 40 --strict";
    dir.duel("qtp:./engine.py", flags).ok();
    let log = dir.text("run/logs/engine.log");
    assert!(log.contains("boardsize 5\nclear_board\nwalls 6\nplay"));
    assert!(log.contains("# thinking"));
    let told_own_pawn = |colour| format!("playmove {colour}");
    assert!(
        ["black", "white"]
            .map(told_own_pawn)
            .iter()
            .all(|line| log.contains(line))
    );
}

#[test]
fn an_engine_that_fails_at_genmove_forfeits() {
    let dir = with_stand_in();
    let flags = "--game quoridor --set size=5 --set walls=0 --opening-moves 0 --move-time 1s";
    for (fault, end, words) in [
        ("bytes", "illegal_move", r"`\xc014` is not a legal move"),
        (
            "refusal",
            "illegal_move",
            "refused `genmove black`: no move",
        ),
        ("diagonal", "illegal_move", "`A1` is not a legal move"),
        ("stock", "illegal_move", "black has no walls left"),
        ("junk", "illegal_move", "`C4junk` is not a legal move"),
        ("endless", "illegal_move", "a line of over"),
        ("flood", "illegal_move", "lines without a reply"),
        ("death", "crash", "died of SIGABRT"),
        ("silence", "timeout", "slept or waited"),
    ] {
        dir.forfeits(&format!("qtp:python3 engine.py {fault}"), flags, end, words);
    }
}

#[test]
fn an_engine_that_cannot_play_this_game_is_left_out() {
    let dir = with_stand_in();
    dir.leaves_out("qtp:./engine.py", "ur", "plays quoridor, not ur");
    let refusal = "refused `boardsize 11`: unacceptable size";
    dir.leaves_out("qtp:./engine.py", "quoridor --set size=11", refusal);
}

#[test]
fn the_arena_seated_as_an_engine_plays_as_its_bot_does() {
    let dir = Scratch::new();
    dir.add_bot("negamax", "bots/negamax.so");
    let arena = shlex::try_quote(env!("CARGO_BIN_EXE_arena")).unwrap();
    for size in [5, 9] {
        let flags = format!("--game quoridor --set size={size} --games 4 --strict");
        dir.duel("builtin:simple", &flags).ok();
        let direct = dir.text("run/games.csv");
        dir.duel(
            &format!("qtp:{arena} qtp builtin:simple:name=simple"),
            &flags,
        )
        .ok();
        assert_eq!(dir.text("run/games.csv"), direct);

        dir.duel(&format!("qtp:{arena} qtp bots/negamax.so:depth=2"), &flags)
            .ok();
        assert!(
            dir.rows("run/games.csv")
                .iter()
                .all(|game| game["winner"] == "negamax")
        );
    }
    dir.duel(
        &format!("qtp:{arena} qtp"),
        "--game quoridor --set size=3 --games 2 --strict",
    )
    .ok();
    assert_eq!(dir.entrants(), ["arena", "random"]);
}
