//! `arena new`, and building what it makes, with no checkout in sight.

use std::fs;

use crate::support::Scratch;

/// The share of its games that a bot wins against `builtin:random`, with no fault.
fn score(dir: &Scratch, bot: &str, game: &str) -> f64 {
    dir.duel(bot, &format!("--game {game} --games 20 --strict --build"))
        .ok();
    let stats = dir.arena("stats run --json").json();
    stats["pairings"][0]["score"].as_f64().unwrap()
}

#[test]
fn a_new_bot_of_each_game_plays_the_same_games_in_every_language() {
    let dir = Scratch::new();
    for game in games::names() {
        let mut played = Vec::new();
        for (language, suffix) in [("rust", ""), ("c", ""), ("python", ".py")] {
            let path = format!("{language}/{game}");
            dir.arena(&format!("new {path} --game {game} --lang {language}"))
                .ok()
                .prints(&format!(
                    "arena run {path}{suffix} builtin:random --game {game}"
                ));
            let score = score(&dir, &format!("{path}{suffix}"), game);
            assert!(score > 0.5, "{path} scores {score}");
            played.push(dir.text("run/games.csv"));
        }
        assert_eq!([&played[1], &played[2]], [&played[0]; 2], "{game}");
    }
}

#[test]
fn two_crates_of_one_name_give_their_own_bots_wherever_they_are_moved() {
    let dir = Scratch::new();
    for student in ["ann", "ben"] {
        dir.arena(&format!("new '{student}/my bot' --game ur")).ok();
    }
    let source = dir.text("ben/my bot/src/lib.rs");
    dir.write(
        "ben/my bot/src/lib.rs",
        source.replace("| value(", "| -value("),
    );
    // As a clone of the student's repository would have it.
    fs::remove_dir_all(dir.path("ben/my bot/.arena")).unwrap();
    fs::rename(dir.path("ben"), dir.path("handed in")).unwrap();
    dir.arena("build ann 'handed in'").ok();
    assert!(score(&dir, "ann/my bot.so", "ur") > score(&dir, "handed in/my bot.so", "ur"));
}

#[test]
fn cpp_builds_and_its_exception_is_a_panic() {
    let dir = Scratch::new();
    dir.arena("new bot --game ur --lang c").ok();
    let source = dir.text("bot/bot.c").replace(
        "uint32_t best = 0;",
        "uint32_t best = 0; throw std::runtime_error(\"on purpose\");",
    );
    fs::remove_file(dir.path("bot/bot.c")).unwrap();
    dir.write("bot/bot.cpp", format!("#include <stdexcept>\n{source}"));
    dir.forfeits("bot", "--game ur --build", "panic", "on purpose");
}

#[test]
fn c_that_does_not_compile_or_link_is_left_out() {
    let dir = Scratch::new();
    dir.arena("new bot --game ur --lang c").ok();
    let source = dir.text("bot/bot.c");
    for wrong in ["best = ;", "int absent(void); return absent();"] {
        dir.write("bot/bot.c", source.replace("return best;", wrong));
        let ran = dir.duel("bot", "--game ur --build").exits(2);
        ran.warns("left out bot: it does not compile");
    }
}

#[test]
fn new_never_overwrites() {
    let dir = Scratch::new();
    for (file, line) in [
        ("a/notes", "new a"),
        ("b.so", "new b --lang c"),
        ("c.py", "new c --lang python"),
        ("d.py", "new d.py"),
    ] {
        dir.write(file, "mine");
        let ran = dir.arena(&format!("{line} --game ur")).exits(2);
        ran.warns("never overwrites");
        assert_eq!(dir.text(file), "mine");
    }
    assert!(!dir.path("b").exists());
}

#[test]
fn completions_name_the_commands_and_the_games() {
    for shell in ["bash", "zsh", "fish"] {
        let ran = Scratch::new().arena(&format!("completions {shell}")).ok();
        ran.prints("compare").prints("oware-abapa");
    }
}

#[test]
fn new_build_and_perft_print_json() {
    let dir = Scratch::new();
    let made = dir.arena("new mine --game ur --lang c --json").json();
    assert_eq!(
        made,
        serde_json::json!({"bot": "mine", "source": "mine/bot.c"})
    );
    let built = dir.arena("build mine --json").json();
    assert_eq!(
        built["builds"][0],
        serde_json::json!({"source": "mine", "library": "mine.so", "error": null})
    );
    let counted = dir
        .arena("perft --game connect-four --depth 2 --json")
        .json();
    assert_eq!(
        counted["counts"][1],
        serde_json::json!({"depth": 2, "sequences": 49})
    );
}
