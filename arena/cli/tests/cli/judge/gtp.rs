//! Othello engines seated through `gtp:`.

use crate::support::Scratch;

fn with_stand_in() -> Scratch {
    let dir = Scratch::new();
    dir.copy_in("arena/cli/tests/fixtures/gtp_engine.py", "engine.py");
    dir
}

#[test]
#[ignore = "needs gtp-rhino, from Debian's grhino; scripts/test runs it"]
fn rhino_plays_a_hundred_games_with_passes_and_openings_without_a_fault() {
    let dir = Scratch::new();
    let rhino = "gtp:/usr/games/gtp-rhino --level=1 --mid=1 --end=4 --win=4";
    dir.duel(rhino, "--game othello --games 100 --strict").ok();
    let games = dir.rows("run/games.csv");
    assert!(
        games
            .iter()
            .filter(|row| row["winner"] == "gtp-rhino")
            .count()
            > 70
    );
    let with_passes = |row: &&crate::support::Row| row["turns"].parse::<u32>().unwrap() > 60;
    assert!(games.iter().filter(with_passes).count() > 10);
}

#[test]
fn an_engine_is_told_of_passes_and_clocks_and_may_not_know_the_clocks() {
    let dir = with_stand_in();
    dir.duel(
        "gtp:./engine.py",
        "--game othello --games 16 --game-time 90s --strict",
    )
    .ok();
    let log = dir.text("run/logs/engine.log");
    for command in [
        "clear_board\ntime_settings 90 0 0\nplay black",
        "time_left white",
        " pass\n",
    ] {
        assert!(log.contains(command), "{command}");
    }
}

#[test]
fn an_engine_that_resigns_or_answers_nonsense_loses_that_game() {
    let dir = with_stand_in();
    for (fault, end, words) in [
        ("resign", "illegal_move", "resigned"),
        ("pass", "illegal_move", "it has a legal move"),
        ("junk", "illegal_move", "a move is a square"),
        ("taken", "illegal_move", "the square is taken"),
        ("no", "illegal_move", "refused `genmove"),
        ("silence", "timeout", "slept or waited"),
    ] {
        let bot = format!("gtp:python3 engine.py {fault}");
        dir.forfeits(&bot, "--game othello --move-time 300ms", end, words);
    }
    dir.leaves_out("gtp:./engine.py", "kalah", "a GTP engine plays othello");
}

#[test]
fn an_engine_is_asked_about_a_position_by_the_moves_that_lead_to_it() {
    let dir = with_stand_in();
    let ask = "analyse gtp:./engine.py --game othello --no-judge --json";
    let analysis = dir.arena(&format!("{ask} --after f5d6c3")).json();
    assert_eq!(analysis["move"], "d3");
    let position = analysis["position"].as_str().unwrap();
    let ran = dir.arena(&format!("{ask} --position {position}"));
    ran.exits(2).warns("GTP cannot set up a position");
}
