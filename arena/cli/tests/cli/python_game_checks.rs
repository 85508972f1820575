//! What `arena check` and a run say of a Python game's slips.

use crate::python_games::{edit, examples};

#[test]
fn the_examples_are_fit() {
    let dir = examples();
    for game in [
        "noughts.py",
        "four_in_a_row.py",
        "tron.py",
        "tricks.py",
        "tricks.py --set players=3",
    ] {
        dir.arena(&format!("check --game {game} --games 8")).ok();
    }
}

#[test]
fn each_slip_of_python_is_found_and_named() {
    let dir = examples();
    let shallow =
        "    def copy(self):\n        return __import__('copy').copy(self)\n\n    def board(";
    let listed = "[cell for cell in range(9) if not self.cells[cell]]";
    let by_hash = "[int(n[1]) for n in {f'c{n}' for n in range(9) if not self.cells[n]}]";
    let seen_by = "    def seen_by(self) -> list[int]:\n        return [self.dealt % self.seats]\n";
    let open_hands = (
        "\"leader\": self.leader,",
        "\"leader\": self.leader, \"all\": self.hands,",
    );
    edit(&dir, "tricks.py", "untold.py", (seen_by, ""));
    for (game, slip, words) in [
        (
            "noughts.py",
            ("    def board(", shallow),
            "`copy` shares a list",
        ),
        (
            "noughts.py",
            (listed, &format!("set({listed})")),
            "gives a set",
        ),
        (
            "noughts.py",
            (listed, by_hash),
            "sort what comes from a set",
        ),
        (
            "noughts.py",
            (listed, &format!("{listed} * 2")),
            "two legal moves have the text",
        ),
        (
            "noughts.py",
            (listed, &format!("__import__('random').sample({listed}, 1)")),
            "it uses `random`",
        ),
        (
            "noughts.py",
            ("[1, 0] if", "[0.7, 0.3] if"),
            "a win is shared equally",
        ),
        (
            "noughts.py",
            ("return 1 - self", "return 2 - self"),
            "give a seat from 0 to 1",
        ),
        (
            "noughts.py",
            ("return 1 - self", "return 0 * self"),
            "never gives seat 1",
        ),
        ("tricks.py", open_hands, "is not told the draw"),
        ("untold.py", open_hands, "changes with every draw"),
        (
            "tricks.py",
            ("view[\"leader\"], 5", "0, 5"),
            "`from_view` gives",
        ),
    ] {
        edit(&dir, game, "slip.py", slip);
        dir.arena("check --game slip.py --games 5")
            .exits(1)
            .prints(words);
    }
}

#[test]
fn a_file_that_is_no_game_is_refused_with_the_cause() {
    let dir = examples();
    for (source, words) in [
        ("class Bot: pass", "it has no class `Game`"),
        (
            "class Game:\n  def play(self, move): pass",
            "no method `to_move`, and no `moves`",
        ),
        ("class Game(:", "File \"bad.py\", line 1"),
        ("import noughts", "a game is one file"),
        ("import sys; sys.exit(3)", "SystemExit: 3"),
    ] {
        dir.write("bad.py", source);
        dir.arena("run --game bad.py").exits(2).warns(words);
    }
    dir.arena("run --game missing.py")
        .exits(2)
        .warns("no such file");
    dir.arena("run --game noughts")
        .exits(2)
        .warns("did you mean noughts.py?");
}

#[test]
fn a_game_plays_the_same_however_an_editor_saved_it() {
    let dir = examples();
    let source = dir.text("noughts.py");
    let utf16: Vec<u8> = format!("\u{feff}{source}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    dir.write(
        "windows.py",
        format!("\u{feff}{}", source.replace('\n', "\r\n")),
    );
    dir.write("wide.PY", utf16);
    for file in ["windows.py", "wide.PY"] {
        dir.arena(&format!("perft --game {file} --depth 3"))
            .ok()
            .prints("depth 3: 504");
    }
}
