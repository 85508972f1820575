//! The editor, in a real browser.

use serde_json::json;

use super::student::{LAPTOP, PHONE, Student};
use super::trials::set_comparison_games;
use crate::league::site::{Site, eventually};

const CHOICE: &str = "return max(turn.moves, key=lambda move: value(turn, move))";

#[test]
fn a_student_goes_from_a_token_to_a_ranked_bot_with_no_file_and_no_terminal() {
    let mut site = Site::of_game("ur --set pieces=3", &["Red"]);
    set_comparison_games(&site, 300);
    site.serve();
    let mut student = Student::at(&site.url, LAPTOP);
    student.go_by("#start-here a");
    student.watch("#game", "Landing on an opposing token sends it back");
    student.assert_sound();
    student.go_by("#start a[href$=sign-in]");
    student.sign_in(site.token("Red"));

    let line = student
        .code()
        .lines()
        .position(|line| line.contains(CHOICE))
        .unwrap()
        + 2;
    student.replace(CHOICE, "if True:");
    student.enter();
    student.write("raise ValueError('<img src=x>')");
    assert!(
        student
            .code()
            .contains("        if True:\n            raise")
    );
    student.click("#try");
    student.watch("#trial-reason", "ValueError: <img src=x>");
    assert_eq!(
        student.text("#trial-reason button"),
        format!("File \"bot.py\", line {line}")
    );
    let marked = student.get(
        ".faulty-line:not([hidden])",
        "style.getPropertyValue('--line')",
    );
    assert_eq!(marked, line.to_string());

    let worst = "print('<b>roll', turn.view.roll); return min(turn.moves, key=lambda move: value(turn, move))";
    student.replace("raise ValueError('<img src=x>')", worst);
    student.click("#try");
    student.watch("#trial-status", "your bot won");
    let beside = student.0.eval(
        "[...document.querySelectorAll('#moves li:has(pre)')].map(move => [move.textContent, move.lastChild.textContent])",
    );
    assert!(!beside.as_array().unwrap().is_empty());
    for pair in beside.as_array().unwrap() {
        let roll = pair[1]
            .as_str()
            .unwrap()
            .strip_prefix("<b>roll ")
            .unwrap()
            .trim();
        assert!(
            pair[0]
                .as_str()
                .unwrap()
                .contains(&format!("your-bot rolls {roll},")),
            "{pair}"
        );
    }
    student.assert_sound();
    assert_eq!(site.staff_csv("uploads.csv"), []);

    student.go_by("#hand-in");
    student.watch("#verdict", "This version plays");
    student.go_by("#receipt h2 a");
    student.watch("#draft-status", "Saved.");
    student.replace("return min(", "return max(");
    student.go_by("#hand-in");
    student.watch("#comparison", "It is better than version 1.");
    student.go_by("#receipt h2 a");
    student.watch("#versions tbody tr", "better");
    student.watch("#playing", "It is ranked");

    eventually("a loss", || student.text("#losses a").find("beat"));
    student.go_by("#losses a");
    student.watch(".log pre", "<b>roll");
    student.watch(".why", "cost");
    student.assert_sound();
}

#[test]
fn a_draft_survives_a_lost_connection_a_reload_and_a_team_mate() {
    let site = Site::served(&["Red"]);
    let mut one = Student::of_team(&site, "Red", PHONE);
    let mut two = Student::of_team(&site, "Red", LAPTOP);
    one.assert_sound();
    let block = |student: &mut Student, urls| {
        student
            .0
            .call("Network.setBlockedURLs", json!({"urls": urls}))
    };

    block(&mut one, json!(["*/teams/*/draft"]));
    one.replace("A bot for ur", "The first edit");
    one.watch("#draft-status", "Not saved.");
    two.replace(CHOICE, "return 0  # The second edit");
    two.watch("#draft-status", "Saved.");
    one.reload();
    one.watch("#draft-status", "cannot be reached");
    block(&mut one, json!([]));
    for student in [&mut one, &mut two] {
        student.watch(".coloured", "The first edit");
        student.watch(".coloured", "The second edit");
        assert_eq!(student.get("#conflict", "hidden"), true);
    }

    block(&mut one, json!(["*/teams/*/draft"]));
    one.replace("return 0", "return 'one'");
    two.replace("return 0", "return 'two'");
    two.watch("#draft-status", "Saved.");
    block(&mut one, json!([]));
    one.watch("#conflict:not([hidden])", "the same lines of bot.py");
    assert!(one.code().contains("'one'") && one.code().contains("'two'"));

    two.0.eval("window.prompt = () => 'helper.py'");
    two.click("#new-file");
    two.write("DEPTH = 3");
    one.watch("#files", "helper.py");
    one.click("#files :last-child");
    one.watch(".coloured", "DEPTH = 3");
    assert_eq!(one.text(".coloured .number"), "3");
}

#[test]
fn a_double_click_sends_a_form_once() {
    let site = Site::served(&["Red"]);
    let mut student = Student::of_team(&site, "Red", LAPTOP);
    let sent = student.0.eval(
        "{ const picked = new DataTransfer(); picked.items.add(new File(['x'], 'bot.py'));
        document.querySelector('[type=file]').files = picked.files;
        let sent = 0;
        addEventListener('submit', event => { sent += !event.defaultPrevented; event.preventDefault(); });
        document.querySelector('#upload').click(); document.querySelector('#upload').click(); sent }",
    );
    assert_eq!(sent, 1);
}
