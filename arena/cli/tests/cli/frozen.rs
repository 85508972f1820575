//! Commands give the very results that they gave in a release. See `tests/releases/`.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Scratch, repository};

/// Fields that hold sentences for people, or a time. Only their presence is frozen.
const FREE_FIELDS: [&str; 6] = ["notes", "message", "remedy", "help", "summary", "think_ms"];

/// A scratch copy of the release's folder, as if its commands had been run there.
pub fn release() -> Scratch {
    release_named("1.0")
}

pub fn release_named(name: &str) -> Scratch {
    let dir = Scratch::new();
    copy_filled_in(
        &repository().join("arena/cli/tests/releases").join(name),
        &dir.path(""),
        &dir,
    );
    dir
}

fn copy_filled_in(from: &Path, to: &Path, dir: &Scratch) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap() {
            let name = entry.unwrap().file_name();
            copy_filled_in(&from.join(&name), &to.join(&name), dir);
        }
        return;
    }
    fs::copy(from, to).unwrap();
    if let Ok(text) = fs::read_to_string(to) {
        let folder = dir.path("").canonicalize().unwrap();
        let text = text.replace("@FOLDER@", folder.to_str().unwrap());
        fs::write(to, text.replace("@ARENA@", env!("CARGO_BIN_EXE_arena"))).unwrap();
    }
}

pub fn cases(dir: &Scratch, name: &str) -> Vec<Value> {
    let text = dir.text(&format!("expected/{name}.json"));
    let cases: Vec<Value> = serde_json::from_str(&text).unwrap();
    assert!(!cases.is_empty());
    cases
}

pub fn text<'a>(case: &'a Value, field: &str) -> &'a str {
    case[field].as_str().unwrap()
}

/// Asserts that the case's folder holds the games that the release wrote there.
#[track_caller]
pub fn assert_same_games(dir: &Scratch, case: &Value) {
    let (out, command) = (text(case, "out"), text(case, "command"));
    let rows = dir.text(&format!("{out}/games.csv"));
    assert_eq!(rows, text(case, "games.csv"), "{command}");
    let record = dir.bytes(&format!("{out}/moves.bin"));
    let record: String = record.iter().map(|byte| format!("{byte:02x}")).collect();
    assert!(record == text(case, "moves.bin"), "moves of {command}");
}

#[track_caller]
fn play_all(dir: &Scratch, name: &str) {
    for case in cases(dir, name) {
        dir.arena(text(&case, "command")).ok();
        assert_same_games(dir, &case);
    }
}

#[test]
fn seeded_runs_of_every_game_repeat_byte_for_byte() {
    play_all(&release(), "builtin");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
fn a_built_rust_plugin_plays_the_same_games() {
    play_all(&release(), "plugin");
}

#[test]
fn python_bots_are_told_the_same_and_play_the_same_games() {
    play_all(&release(), "python");
}

#[test]
#[ignore = "needs numpy; scripts/test runs it"]
fn a_course_agent_plays_the_same_games() {
    play_all(&release(), "course");
}

#[test]
fn an_exec_program_plays_the_same_games() {
    play_all(&release(), "exec");
}

#[test]
fn python_templates_play_the_same_games() {
    play_all(&release(), "python-templates");
}

/// The game of one of the templates' cases.
fn game_of(case: &Value) -> &str {
    let mut words = text(case, "command").split(' ');
    words.find(|&word| word == "--game");
    words.next().unwrap()
}

#[test]
fn c_templates_build_with_the_old_header_or_ours_and_play_the_same_games() {
    for has_old_header in [true, false] {
        let dir = release();
        for case in cases(&dir, "c-templates") {
            let game = game_of(&case);
            let source = dir.text(&format!("templates/{game}.c"));
            dir.write(&format!("templates/c/{game}/bot.c"), source);
            if has_old_header {
                let header = dir.text("bot/arena.h");
                dir.write(&format!("templates/c/{game}/arena.h"), header);
            }
        }
        dir.arena("build templates/c").ok();
        play_all(&dir, "c-templates");
    }
}

#[test]
fn rust_templates_build_and_play_the_same_games() {
    let dir = release();
    // One crate serves them all, so that the SDK is compiled once.
    dir.write("crate/Cargo.toml", dir.text("templates/Cargo.toml.txt"));
    let fetched_versions = fs::read(repository().join("Cargo.lock")).unwrap();
    dir.write("crate/Cargo.lock", fetched_versions);
    for case in cases(&dir, "c-templates") {
        let game = game_of(&case);
        dir.write(
            "crate/src/lib.rs",
            dir.text(&format!("templates/{game}.rs")),
        );
        dir.arena("build crate").ok();
        dir.write(&format!("templates/c/{game}.so"), dir.bytes("crate.so"));
    }
    play_all(&dir, "c-templates");
}

/// Asserts that `now` has all that `old` has. Objects may gain fields, and so may lists of names.
fn assert_extends(old: &Value, now: &Value, at: &str) {
    match (old, now) {
        (Value::Object(old), Value::Object(now)) => {
            for (field, value) in old {
                let at = format!("{at}.{field}");
                let found = now.get(field).unwrap_or_else(|| panic!("{at} is gone"));
                if !FREE_FIELDS.contains(&&**field) {
                    assert_extends(value, found, &at);
                }
            }
        }
        (Value::Array(old), Value::Array(now)) => {
            let may_grow = at.ends_with(".games") || at.ends_with(".options");
            let fits = now.len() == old.len() || may_grow && now.len() > old.len();
            assert!(fits, "{at} had {} items, and has {}", old.len(), now.len());
            for (index, (old, now)) in old.iter().zip(now).enumerate() {
                assert_extends(old, now, &format!("{at}[{index}]"));
            }
        }
        (Value::Number(old), Value::Number(now)) if old.is_f64() => {
            let (old, now) = (old.as_f64().unwrap(), now.as_f64().unwrap());
            let is_close = (old - now).abs() <= 1e-6 * old.abs().max(1.0);
            assert!(is_close, "{at} was {old}, and is {now}");
        }
        _ => assert_eq!(old, now, "{at}"),
    }
}

#[test]
fn the_json_of_each_command_keeps_every_field_and_value() {
    let dir = release();
    for case in cases(&dir, "json") {
        let (command, status) = (text(&case, "command"), case["status"].as_i64().unwrap());
        let ran = dir.arena(&format!("{command} --json")).exits(status as i32);
        let now = serde_json::from_str(&ran.stdout).unwrap();
        assert_extends(&case["json"], &now, &format!("`{command}`"));
    }
}

#[test]
fn csv_files_keep_their_columns_in_order_and_run_json_its_fields() {
    let dir = release();
    dir.arena("run --game ur --games 4 --seed 1 --out now").ok();
    for file in ["games.csv", "standings.csv", "pairings.csv", "faults.csv"] {
        let [old, now] = ["runs/ur", "now"].map(|run| dir.text(&format!("{run}/{file}")));
        let [old, now] = [&old, &now].map(|text| text.lines().next().unwrap().to_owned() + ",");
        assert!(now.starts_with(&old), "{file} had {old} and has {now}");
    }
    let json = |run: &str| serde_json::from_str(&dir.text(&format!("{run}/run.json"))).unwrap();
    let (mut old, now): (Value, Value) = (json("runs/ur"), json("now"));
    // The rest of a bot is how the arena knows it again, which each format does in its own way.
    for own in ["format", "bots"] {
        old.as_object_mut().unwrap().remove(own);
    }
    assert_extends(&old, &now, "run.json");
}
