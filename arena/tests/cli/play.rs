//! `arena play`.

use std::fs::File;

use crate::replay::build_talker;
use crate::support::{Ran, Scratch};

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
            let ran = play(&format!("--game {game} --seat {seat}"), "1\n".repeat(2000)).ok();
            let ran = ran
                .prints(&format!("human (seat {seat})"))
                .prints("The game ends after");
            assert!(!ran.stdout.contains("not a legal move"), "{game}");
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
fn a_pit_and_its_number_in_the_list_never_disagree() {
    let ran = play("builtin:simple --game oware-abapa", "1\n2\n").ok();
    ran.prints("  1) 6  2) 2  3) 3")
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
