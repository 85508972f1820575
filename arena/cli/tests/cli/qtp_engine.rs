//! `arena qtp`.

use std::fs::File;

use crate::support::{Ran, Scratch};

fn converse(dir: &Scratch, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
    dir.write("input", input);
    let mut command = dir.command(&format!("qtp {arguments}"));
    Ran::from(command.stdin(File::open(dir.path("input")).unwrap()))
}

/// Each line of the script is a command, `->`, and its reply.
#[track_caller]
fn expect(script: &str) {
    let lines = script.lines().map(|line| line.split_once(" -> ").unwrap());
    let (commands, replies): (Vec<_>, Vec<_>) = lines.map(|(c, r)| (c.trim(), r)).unzip();
    let ran = converse(&Scratch::new(), "builtin:simple", commands.join("\n")).ok();
    let answers = ran.stdout.split_terminator("\n\n").map(str::trim_end);
    let pair = |(command, reply)| format!("{command} -> {reply}");
    let answered: Vec<_> = commands.iter().zip(answers).map(pair).collect();
    assert_eq!(
        answered,
        commands.iter().zip(replies).map(pair).collect::<Vec<_>>()
    );
}

#[test]
fn every_line_but_an_empty_one_or_a_comment_gets_one_reply() {
    let long = format!("name {}\n", "x".repeat(1 << 20));
    let input = [
        b"\n\r\n# note\n \tNAME # hi\r\n  \n1 name\n\xff\n",
        long.as_bytes(),
        b"quit\nname\n",
    ];
    let ran = converse(&Scratch::new(), "-seed -7 builtin:random", input.concat()).ok();
    let (name, unknown) = ("= arena random\n\n", "? unknown command\n\n");
    assert_eq!(
        ran.stdout,
        [name, unknown, unknown, unknown, name, "= \n\n"].concat()
    );
}

#[test]
fn control_characters_are_discarded() {
    let input = b"na\x01m\re\x7f\n\x00\x1b\n\x02# note\nknown_command\tqu\x0cit\n";
    let ran = converse(&Scratch::new(), "builtin:random", input).ok();
    assert_eq!(ran.stdout, "= arena random\n\n= true\n\n");
}

#[test]
fn long_replies_hold_no_empty_line() {
    let ran = converse(&Scratch::new(), "", "list_commands\nwalls 7\nshowboard").ok();
    let replies: Vec<_> = ran.stdout.split_terminator("\n\n").collect();
    let names = "= name known_command list_commands quit boardsize clear_board walls playmove \
        playwall genmove undo winner showboard";
    assert_eq!(replies[..2], [&names.replace(' ', "\n"), "= "]);
    assert!(
        replies.len() == 3 && replies[2].starts_with("=\n") && replies[2].contains("walls left: 7")
    );
}

#[test]
fn malformed_commands_are_refused() {
    expect(
        "known_command -> ? invalid syntax
        known_command UNDO -> = true
        known_command resign -> = false
        boardsize -> ? invalid syntax
        boardsize -3 -> ? invalid syntax
        boardsize 0 -> ? unacceptable size
        boardsize 8 -> ? unacceptable size
        boardsize 99999999999999999999999 -> ? unacceptable size
        walls x -> ? invalid syntax
        walls 256 -> ? too many walls
        playmove black -> ? invalid syntax
        playmove red e8 -> ? invalid syntax
        playmove b e8junk -> ? illegal move
        playmove b a3h -> ? illegal move
        playwall b a3 -> ? invalid syntax
        playwall b a3 diagonal -> ? invalid syntax
        playwall b a1 h -> ? illegal move
        genmove -> ? invalid syntax
        undo x -> ? invalid syntax
        undo -1 -> ? cannot undo
        undo -> ? cannot undo",
    );
}

#[test]
fn stocks_are_checked_outlive_the_board_and_get_undone_walls_back() {
    expect(
        "walls 1 -> =
        playwall w a3 horizontal -> =
        playwall w c3 h -> ? illegal move
        playwall b a3 v -> ? illegal move
        undo 2 -> ? cannot undo
        undo -> =
        playwall w A3 V -> =
        clear_board -> =
        boardsize 5 -> =
        playwall w a3 h -> ? illegal move
        playwall b a3 h -> =
        walls 0 -> =
        undo -> =
        playwall w a3 h -> ? illegal move
        playwall b a3 h -> =",
    );
}

#[test]
fn a_pawn_cannot_go_round_an_opponent_behind_a_wall() {
    expect(
        "boardsize 3 -> =
        playmove w b2 -> =
        playwall w a3 h -> =
        playmove w a3 -> ? illegal move
        playmove w c3 -> ? illegal move",
    );
}

#[test]
fn either_colour_moves_at_any_time_and_the_first_to_arrive_wins() {
    expect(
        "boardsize 3 -> =
        playmove w a1 -> =
        genmove b -> = B2
        undo -> =
        genmove b -> = B2
        winner -> = false
        genmove b -> = B1
        playmove w a2 -> =
        playmove w a3 -> =
        winner -> = true black
        genmove w -> ? game is over
        undo 3 -> =
        winner -> = false",
    );
}

#[test]
fn the_default_is_negamax_and_plays_walls_as_two_words() {
    let dir = Scratch::new();
    let input = "name\nboardsize 3\nplaymove w a1\nplaymove w a2\ngenmove b\n";
    let ran = converse(&dir, "", input).ok().prints("= arena negamax\n");
    assert!(ran.stdout.ends_with(" h\n\n"), "{ran:?}");
}

#[test]
fn a_bot_that_fails_costs_one_reply_and_one_that_cannot_load_is_an_error() {
    let dir = Scratch::new();
    dir.write(
        "bot.py",
        "class Bot:\n    def choose(self, turn): return 1 // turn.seat - 1",
    );
    converse(&dir, "bot.py", "genmove b\ngenmove w\n")
        .ok()
        .prints("? the bot failed: panic: ZeroDivisionError")
        .prints("by zero\n\n= E2\n\n");
    converse(&dir, "missing.so", "name\n")
        .exits(2)
        .warns("no such file");
}
