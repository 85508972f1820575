//! What every kind of bot may add to `choose`: following its games, and giving win chances.

use std::sync::Arc;

use arena_core::limits::Limits;
use arena_seat::{Advisor, Hosting, Isolation, Launcher};
use game_api::position::Position;
use games::dominoes::Dominoes;
use games::oware_abapa::OwareAbapa;
use games::{Game, Options, Phase, Rng};

use crate::support::Scratch;

/// A folder with one bot in C, in Python and as a program, and the three ways to name it.
fn followers() -> (Scratch, [String; 3]) {
    let dir = Scratch::new();
    dir.copy_in("arena/cli/tests/fixtures/follower.c", "follower/bot.c");
    dir.copy_in("arena/cli/tests/fixtures/follower.py", "follower.py");
    dir.arena("build follower").ok();
    let path = |name| dir.path(name).display().to_string();
    let names = [
        path("follower.so"),
        path("follower.py"),
        format!("exec:python3 {}", path("follower.py")),
    ];
    (dir, names)
}

fn log_of(dir: &Scratch, bot: &str, flags: &str) -> String {
    dir.duel(
        &format!("{bot}:name=it"),
        &format!("--strict --batch 1 {flags}"),
    )
    .ok();
    dir.text("run/logs/it.log")
}

#[test]
fn every_kind_of_bot_is_told_the_same_events_and_never_a_hidden_tile() {
    let (dir, names) = followers();
    for games in ["--games 1", "--games 6"] {
        let logs = names.each_ref().map(|bot| {
            let log = log_of(&dir, bot, &format!("--game dominoes {games}"));
            // Which games share a process, and so their order, may differ.
            let mut lines: Vec<String> = log.lines().map(str::to_owned).collect();
            lines.sort();
            lines
        });
        assert!(logs[0] == logs[1] && logs[1] == logs[2], "{logs:?}");
    }
    // In a run's first game, the bot has seat 0.
    let log = log_of(&dir, &names[1], "--game dominoes --games 1");
    let count = |start| log.lines().filter(|line| line.starts_with(start)).count();
    assert_eq!(
        (count("0 chance is dealt"), count("1 chance is dealt")),
        (7, 7)
    );
    for line in log.lines().filter(|line| line.contains("chance")) {
        assert_eq!(line.ends_with("a tile 0"), line.starts_with('1'), "{line}");
    }
}

#[test]
fn the_events_are_the_whole_game_and_the_result_is_the_runs() {
    let (dir, [_, bot, _]) = followers();
    for game in games::names() {
        let log = log_of(&dir, &bot, &format!("--game {game} --games 1"));
        let row = &dir.rows("run/games.csv")[0];
        let turns = log
            .lines()
            .filter(|line| line.contains(" move ") || line.contains(" pass "));
        assert_eq!(turns.count().to_string(), row["turns"], "{game}");
        let last: Vec<&str> = log.lines().last().unwrap().split(' ').collect();
        assert_eq!(last[..2], ["over", &row["end"]], "{game}");
        assert_eq!(last[2] == "1.0", row["winner"] == "it", "{game}");
    }
}

fn advisor(bot: &str, game: &Position) -> Advisor {
    let hosting = Hosting {
        isolation: Isolation::ChildProcess,
        program: env!("CARGO_BIN_EXE_arena").into(),
    };
    let bot = arena_entrants::gather(&[bot.to_owned()])
        .unwrap()
        .bots
        .remove(0);
    Advisor::new(Arc::new(Launcher::new(
        &bot,
        game,
        Limits::default(),
        &hosting,
        Arc::default(),
    )))
}

#[test]
fn every_kind_of_bot_gives_its_win_chances_in_the_order_of_the_legal_moves() {
    let (_dir, names) = followers();
    for bot in names {
        let mut game = Position::of(Dominoes::new(&Options::default()).unwrap());
        let (mut advisor, mut rng) = (advisor(&bot, &game), Rng::from_number(1));
        let mut counts = Vec::new();
        while game.phase() != Phase::Over {
            match (game.phase(), game.moves()) {
                (Phase::Chance(_), _) => {
                    let drawn = game.sample_chance(&mut rng);
                    game.resolve(drawn)
                }
                (_, moves) if moves.is_empty() => game.pass(),
                (_, moves) => {
                    let expected = (0..moves.len()).map(|index| index as f64 / 100.0).collect();
                    assert_eq!(
                        advisor.win_chances(&game, &[], &[0; 32]).unwrap(),
                        Some(expected),
                        "{bot}"
                    );
                    assert_eq!(advisor.choose(&game, &[], &[0; 32]).unwrap(), moves[0]);
                    counts.push(moves.len());
                    game.play(moves[0]);
                }
            }
        }
        assert!(counts.contains(&1) && counts.contains(&2), "{counts:?}");
    }
}

#[test]
fn win_chances_are_optional_and_wrong_ones_are_named() {
    let dir = Scratch::new();
    let game = Position::of(OwareAbapa::new(&Options::default()).unwrap());
    let ask = |bot: &str| {
        advisor(bot, &game)
            .win_chances(&game, &[], &[0; 32])
            .map_err(|error| error.to_string())
    };
    assert_eq!(ask("builtin:random"), Ok(None));
    for (method, words) in [
        ("evaluate(self, turn): return 7", None),
        (
            "win_chances(self, turn): return [0.5]",
            Some("gave 1 values for 6 legal moves"),
        ),
        (
            "win_chances(self, turn): return [50] * 6",
            Some("gave 50, but a chance is from 0 to 1"),
        ),
        (
            "win_chances(self, turn): return [float('nan')] * 6",
            Some("gave nan"),
        ),
        (
            "win_chances(self, turn): return 0.5",
            Some("return a number for each move"),
        ),
    ] {
        dir.write(
            "bot.py",
            format!("class Bot:\n    def choose(self, turn): return 0\n    def {method}\n"),
        );
        match (ask(dir.path("bot.py").to_str().unwrap()), words) {
            (Err(error), Some(words)) => assert!(error.contains(words), "{error}"),
            (answer, _) => assert!(
                answer == Ok(None) && words.is_none(),
                "{method}: {answer:?}"
            ),
        }
    }
}

#[test]
fn a_dollar_in_a_plugins_path_is_not_expanded() {
    let (dir, _) = followers();
    for path in ["$LIB/bot.so", "${ORIGIN}/$PLATFORM.so"] {
        dir.write(path, dir.bytes("follower.so"));
        for flag in ["", "--in-process"] {
            dir.duel(path, &format!("--game dominoes --games 2 --strict {flag}"))
                .ok();
        }
    }
}
