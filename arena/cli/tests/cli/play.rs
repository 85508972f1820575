//! `arena play`.

use std::fs::File;

use crate::replay::build_talker;
use crate::support::{Ran, Scratch};

/// One of these is always a move, or a number in the list.
const ANY_MOVE: &str = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n";

fn play_in(dir: &Scratch, flags: &str, input: impl AsRef<[u8]>) -> Ran {
    dir.write("input", input);
    let mut command = dir.command(&format!("play --seed 1 {flags}"));
    Ran::from(command.stdin(File::open(dir.path("input")).unwrap()))
}

fn play(flags: &str, input: impl AsRef<[u8]>) -> Ran {
    play_in(&Scratch::new(), flags, input)
}

#[test]
fn every_game_can_be_played_to_its_end_by_number_from_either_seat() {
    for game in games::names() {
        for seat in [1, 2] {
            let ran = play(
                &format!("--game {game} --seat {seat}"),
                ANY_MOVE.repeat(500),
            )
            .ok();
            ran.prints(&format!("human (seat {seat})"))
                .prints("The game ends after");
        }
    }
}

#[test]
fn a_typo_asks_again_with_the_rule() {
    let long = format!("e8{}x\n", " ".repeat(5000));
    let input = [b"e5\n0\n132\n\xff\x1b[2J\n\n", long.as_bytes(), b" D9 \r\n"].concat();
    let ran = play("--game quoridor", input).ok();
    assert_eq!(ran.stdout.matches("or a number from 1 to 131").count(), 5);
    assert!(!ran.stdout.contains('\x1b'));
    ran.prints("`e5` is not a legal move: ")
        .prints("  1. human (seat 1) plays d9");
}

#[test]
fn quitting_and_the_end_of_input_end_cleanly() {
    for input in ["", "QUIT\n1\n"] {
        let ran = play("--game oware", input).ok().prints("You left the game");
        assert!(
            !ran.stdout.contains(" plays ") && ran.stderr.is_empty(),
            "{ran:?}"
        );
    }
}

#[test]
fn where_moves_are_numbers_a_number_is_the_move() {
    let ran = play("builtin:simple --game oware-abapa", "1\n1\n2\n").ok();
    ran.prints("\n  2  3  4  5  6\n")
        .prints("`1` is not a legal move")
        .prints("3. human (seat 1) plays 2");
}

#[test]
fn other_hands_stay_hidden_until_the_game_ends() {
    let ran = play(
        "--game dominoes --set players=3 --seat 2",
        "1\n".repeat(100),
    )
    .ok();
    let (before_last_prompt, _) = ran.stdout.rsplit_once("Your move:").unwrap();
    let mut own_hands = 0;
    for line in before_last_prompt.lines() {
        let tiles = line.matches('-').count();
        if line.starts_with("seat 2") {
            own_hands += usize::from(tiles > 0);
        } else if line.starts_with("seat") || line.starts_with("boneyard") {
            assert_eq!(tiles, 0, "{line}");
        } else if line.contains(" random (seat") && !line.starts_with("A game") {
            assert_eq!(tiles, line.matches(" plays ").count(), "{line}");
            assert!(!line.contains("forced"), "{line}");
        }
    }
    assert!(own_hands > 1);
    ran.prints("draws a tile");
}

#[test]
fn a_bots_fault_is_explained() {
    let dir = Scratch::new();
    build_talker(&dir, "count");
    let ran = play_in(&dir, "talker.so --game ur", "1\n".repeat(20)).ok();
    ran.prints("talker (seat 2) forfeits (illegal_move): chose index")
        .prints("human (seat 1) wins.");
}

#[test]
fn a_wrong_seat_or_lineup_is_refused() {
    play("--game ur --seat 0", "")
        .exits(2)
        .warns("seats 1 to 2");
    play("--game ur --seat 3", "")
        .exits(2)
        .warns("seats 1 to 2");
    play("builtin:simple builtin:random --game ur", "")
        .exits(2)
        .warns("room for 1");
    play("missing.so --game ur", "")
        .exits(2)
        .warns("missing.so");
}

/// The words of each turn of the game in a folder.
fn saved_turns(dir: &Scratch, run: &str) -> Vec<String> {
    let replay = dir
        .arena(&format!("replay {run} 0 --json --no-judge"))
        .json();
    let turns = replay["turns"].as_array().unwrap().iter();
    turns
        .map(|turn| turn["words"].as_str().unwrap().replace(" (given)", ""))
        .collect()
}

#[test]
fn a_move_that_is_taken_back_leaves_no_trace() {
    for game in ["backgammon", "dominoes", "quoridor"] {
        let (dir, flags) = (
            Scratch::new(),
            format!("builtin:simple --game {game} --out"),
        );
        play_in(&dir, &format!("{flags} straight"), "1\n2\n1\n").ok();
        let input = "undo\n2\nundo\n1\n1\n2\nundo\nundo\n2\n1\n";
        let ran = play_in(&dir, &format!("{flags} wavering"), input).ok();
        ran.prints("no move to take back").prints("Back to turn");
        assert_eq!(
            saved_turns(&dir, "wavering"),
            saved_turns(&dir, "straight"),
            "{game}"
        );
    }
}

#[test]
fn a_game_that_was_left_goes_on_by_the_command_that_is_printed() {
    let (dir, flags) = (Scratch::new(), "builtin:simple --game backgammon --seat 2");
    play_in(&dir, &format!("{flags} --out whole"), "1\n".repeat(200)).ok();
    let left = play_in(&dir, flags, "1\n1\n1\n").ok().stdout;
    let (_, command) = left.split_once("To go on: arena ").unwrap();
    assert!(!dir.path("results/latest").exists());

    dir.write("input", "1\n".repeat(200));
    let mut command = dir.command(&format!("{command} --out rest --json"));
    let result = Ran::from(command.stdin(File::open(dir.path("input")).unwrap())).json();
    assert_eq!(
        (&result["seat"], &result["finished"]),
        (&2.into(), &true.into())
    );
    let without_remarks = |run| saved_turns(&dir, run).join("\n").replace(" (forced)", "");
    assert_eq!(without_remarks("rest"), without_remarks("whole"));

    for command in [
        "review whole",
        "stats whole",
        "export whole",
        "report whole",
    ] {
        dir.arena(command).ok();
    }
    dir.arena("replay whole 0 --rerun")
        .exits(2)
        .warns("a person played");
    play_in(&dir, &format!("{flags} --out whole"), "")
        .exits(2)
        .warns("already holds a run");
}

#[test]
fn a_game_starts_at_a_position_or_a_stored_turn_and_a_hint_names_the_best_move() {
    let dir = Scratch::new();
    let flags = "--game connect-four --after '1 2 1 2 1 2' --out won";
    let ran = play_in(&dir, flags, "hint\n1\n").ok();
    ran.prints("best moves:\n  100.0 %  1\n")
        .prints("human (seat 1) wins.");
    dir.arena("replay won 0").ok().prints("plays 2 (given)");

    let flags = "--game backgammon --position sGfwATDgc/ABMA/6,5 --out set";
    play_in(&dir, flags, "24/13\n").ok();
    assert_eq!(saved_turns(&dir, "set")[0], "plays 24/18 18/13");

    dir.arena("run --game backgammon --games 6 --seed 2 --out run")
        .ok();
    let stored = dir.arena("replay run 5 --json --no-judge").json();
    dir.arena("play --run run --game-id 5 --turn 4 --out on")
        .ok()
        .prints("human (seat 2)");
    for (turn, words) in saved_turns(&dir, "on").iter().enumerate() {
        assert!(
            stored["turns"][turn]["words"]
                .as_str()
                .unwrap()
                .starts_with(words)
        );
    }
}

#[test]
fn what_a_bot_prints_is_shown_only_on_request() {
    let dir = Scratch::new();
    build_talker(&dir, "0");
    let play = |flags: &str, input: &str| {
        let flags = format!("talker.so --game ur --seat 2 --no-save {flags}");
        play_in(&dir, &flags, input).ok()
    };
    assert!(!play("", "").stdout.contains("weighing"));
    play("", "prints\nprints\n")
        .prints("weighing 7 moves")
        .prints("nothing new");
    play("--show-prints", "").prints("weighing 7 moves");
    assert!(!dir.path("results").exists());
}
