//! The report in a real browser, at a phone's size.

use crate::browser::{Browser, Driver};
use crate::support::Scratch;

/// Plays a run, and opens its report at this address.
fn open(browser: &mut Browser, command: &str, address: &str) -> Scratch {
    let dir = Scratch::new();
    let any = "import random\nclass Bot:\n def __init__(self, x=0.0): pass\n def choose(self, turn): return random.choice(turn.moves)";
    dir.write("any.py", any);
    dir.arena(&format!("{command} --seed 1 --out run")).ok();
    dir.arena("report run --no-judge --game-id 0").ok();
    let url = format!("file://{}{address}", dir.path("run/report.html").display());
    browser.open_sized(&url, [360, 640]);
    dir
}

/// The text of each element that sticks out of the one around it.
fn sticking_out(browser: &mut Browser, inner: &str, outer: &str) -> serde_json::Value {
    browser.eval(&format!(
        "const all = [...document.querySelectorAll('{inner}')];
        all.length && all.filter((each) => {{
            const [a, b] = [each, each.closest('{outer}')].map((e) => e.getBoundingClientRect());
            return Math.min(a.left - b.left, b.right - a.right, a.top - b.top, b.bottom - a.bottom) < -1;
        }}).map((each) => each.textContent).join()"
    ))
}

#[test]
#[ignore = "needs Chromium"]
fn nothing_is_cut_off() {
    let mut browser = Browser::start();
    let long = |n| format!("builtin:random:name={}{n} ", "Wolfeschlegel".repeat(4));
    let names: String = (1..=4).map(long).collect();
    let knockout = format!("run {names} --game ur --games 2 --format knockout");
    let tune = "tune any.py --game ur --set pieces=2 --param x=0.0..0.00001 --games 32";
    for (command, inner, outer) in [
        ("run --game dominoes --games 2", "#board text", "svg"),
        (
            "run --game kalah --set pits=10 --games 2",
            "#board text",
            "svg",
        ),
        (tune, ".paths text", "svg"),
        (&knockout, ".match", ".slot"),
    ] {
        let _dir = open(&mut browser, command, "");
        assert_eq!(sticking_out(&mut browser, inner, outer), "", "{command}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_backgammon_move_names_the_points_that_the_board_shows() {
    let mut browser = Browser::start();
    // White's point 1 is at the bottom right, where Black's 24 is.
    for (step, number) in [(1, "1"), (2, "24")] {
        let address = format!("#game=0&move={step}");
        let _dir = open(&mut browser, "run --game backgammon --games 2", &address);
        let first = browser.eval("document.querySelector('#board text').textContent");
        assert_eq!(first, number);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_reader_finds_a_bot_its_rival_and_the_game_that_was_asked_for() {
    let mut browser = Browser::start();
    let bots = "builtin:random:name=Łukasz builtin:random:name=Søren builtin:heuristic";
    let run = format!("run {bots} --game othello --games 20");
    let _dir = open(&mut browser, &run, "#bot=S%C3%B8ren&game=59999");
    let text = |id: &str| format!("document.getElementById('{id}').innerText");
    let is_shown = "document.getElementById('board').checkVisibility()";
    assert!(
        browser
            .eval(&text("absent"))
            .to_string()
            .contains("59999 is not")
    );
    assert_eq!(browser.eval(is_shown), false);
    let rival = "document.querySelector('.bot:not([hidden]) .rival b').textContent.trim()";
    assert_eq!(browser.eval(rival), "Łukasz");

    // The second click leaves the address as it is.
    for _ in 0..2 {
        let is_in_view = browser.eval(
            "scrollTo(0, 0); document.querySelector('.bot:not([hidden]) .pick').click();
            new Promise((done) => requestAnimationFrame(() => {
                const { top, bottom } = document.getElementById('board').getBoundingClientRect();
                done(top >= 0 && top < bottom && bottom <= innerHeight);
            }))",
        );
        assert_eq!(is_in_view, true);
    }
    let marks =
        "document.getElementById('last').click(); document.querySelectorAll('.placed').length";
    assert_eq!(browser.eval(marks), 1);

    for (typed, found) in [("luk", "Łukasz"), ("soren", "Søren")] {
        browser.eval(&format!(
            "search.value = '{typed}'; search.dispatchEvent(new Event('input'))"
        ));
        assert_eq!(browser.eval(&text("matches")), found);
    }
}

#[test]
fn an_unfinished_match_is_no_draw() {
    let dir = Scratch::new();
    let bots = "builtin:random:name=a builtin:random:name=b";
    dir.arena(&format!(
        "run {bots} --game ur --games 8 --format knockout --out run"
    ))
    .ok();
    let stopped = r#"{"format": 1,
        "rounds": [{"round": 1, "matches": [{"a": "a", "b": "b", "games": 2,
            "tie_break_games": 0, "score_a": 1, "score_b": 1, "winner": null}]}],
        "places": [{"place": 1, "bot": "a", "seed": 1, "points": 0},
            {"place": 1, "bot": "b", "seed": 2, "points": 0}]}"#;
    dir.write("run/rounds.json", stopped);
    dir.arena("report run --no-judge").ok();
    let page = dir.text("run/report.html");
    assert!(page.contains("<small>not yet decided") && !page.contains("<small>a draw"));
}
