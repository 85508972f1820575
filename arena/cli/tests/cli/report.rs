//! `arena report`, read as a file and in a real browser.

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::replay::build_talker;
use crate::support::Scratch;

fn text_of(browser: &mut Browser, selector: &str) -> String {
    let text = browser.eval(&format!("document.querySelector('{selector}').textContent"));
    text.as_str().unwrap().to_owned()
}

/// Writes the run's report, and opens it at the board of game 1.
fn open_report(browser: &mut Browser, dir: &Scratch, run: &str, flags: &str) {
    dir.arena(&format!("report {run} --game-id 1 {flags}")).ok();
    browser.open(&dir.path(format!("{run}/report.html")));
    browser.eval("board.scrollIntoView()");
}

/// Steps to the end with the button, and gives each frame's caption and board.
const STEP_THROUGH: &str = "Array.from({ length: Number(slider.max) }, () => {
    next.click();
    return [caption.textContent, board.querySelectorAll('circle, text').length];
})";

#[test]
#[ignore = "needs Chromium; scripts/test runs it"]
fn a_replay_of_each_game_steps_through_with_no_console_error() {
    let (dir, mut browser) = (Scratch::new(), Browser::start());
    for game in games::names() {
        dir.arena(&format!(
            "run --game {game} --games 2 --seed 1 --out {game}"
        ))
        .ok();
        open_report(&mut browser, &dir, game, "--no-judge");
        let row = &dir.rows(&format!("{game}/games.csv"))[1];
        assert!(
            text_of(&mut browser, "#result").contains(&format!("after {} turns", row["turns"]))
        );

        let start = browser.eval("board.innerHTML");
        let frames = browser.eval(STEP_THROUGH);
        let frames = frames.as_array().unwrap();
        assert!(
            frames.iter().all(|frame| frame[1].as_u64() > Some(1)),
            "{game}"
        );
        assert!(
            frames.last().unwrap()[0]
                .as_str()
                .unwrap()
                .starts_with(&row["turns"])
        );
        assert_ne!(browser.eval("board.innerHTML"), start, "{game}");

        for (key, frame) in [
            ("ArrowLeft", frames.len() - 1),
            ("Home", 0),
            ("ArrowRight", 1),
        ] {
            browser.press(key);
            assert_eq!(browser.eval("slider.valueAsNumber"), frame, "{game}: {key}");
        }
        browser.eval("slider.value = 0; slider.dispatchEvent(new Event('input'))");
        assert_eq!(browser.eval("board.innerHTML"), start, "{game}");
        browser.eval("picks.lastElementChild.click(); last.click()");
        assert_eq!(browser.complaints(), [] as [&Value; 0], "{game}");
    }
}

#[test]
#[ignore = "needs Chromium; scripts/test runs it"]
fn names_and_messages_are_shown_as_text() {
    const NAME: &str = "</script><img src=x>&amp;";
    let (dir, mut browser) = (Scratch::new(), Browser::start());
    build_talker(&dir, "count");
    let bots = format!("'talker.so:name={NAME}' builtin:random builtin:simple '<img>.so'");
    dir.arena(&format!(
        "run {bots} --game ur --games 12 --seed 1 --out run"
    ))
    .ok();
    open_report(&mut browser, &dir, "run", "--no-judge");

    let name = &dir.rows("run/games.csv")[0]["bot_1"];
    assert!(name.contains("<img"), "{name}");
    for part in [
        "#standings",
        "#crosstable",
        "#picks",
        "#seats",
        "#result",
        "#faults",
    ] {
        assert!(text_of(&mut browser, part).contains(name), "{part}");
    }
    let faults = text_of(&mut browser, "#faults");
    assert!(faults.contains("</script><img src=x> weighing") && faults.contains("<img>.so"));
    assert_eq!(
        browser.eval("[document.images.length, document.scripts.length]"),
        json!([0, 3])
    );
    assert_eq!(browser.complaints(), [] as [&Value; 0]);
}

#[test]
#[ignore = "needs Chromium; scripts/test runs it"]
fn the_chances_to_win_come_with_who_judged_them() {
    let (dir, mut browser) = (Scratch::new(), Browser::start());
    dir.arena("run --game ur --set pieces=2 --games 2 --seed 1 --out run")
        .ok();
    open_report(&mut browser, &dir, "run", "--no-judge");
    assert_eq!(browser.eval("odds.hidden"), true);
    assert!(text_of(&mut browser, "#judge").contains("without --no-judge"));

    open_report(&mut browser, &dir, "run", "");
    assert_eq!(browser.eval("odds.hidden"), false);
    let about = text_of(&mut browser, "#judge");
    assert!(about.contains("an estimate") && about.contains("arena solve ur"));

    dir.arena("solve ur --set pieces=2").ok();
    open_report(&mut browser, &dir, "run", "");
    assert!(text_of(&mut browser, "#judge").contains("are exact"));
    browser.press("End");
    let winner = &dir.rows("run/games.csv")[1]["winner"];
    assert!(text_of(&mut browser, "#odds").contains(&format!("{winner} 100.0 %")));
    assert_eq!(browser.complaints(), [] as [&Value; 0]);
}

#[test]
fn the_figures_are_those_of_the_run() {
    let dir = Scratch::new();
    let bots = "builtin:random builtin:simple builtin:random:name=third";
    let run = format!("run {bots} --game dominoes --set players=3 --games 60 --seed 1 --out run");
    let table = dir.arena(&run).ok().stdout;
    dir.arena("report run --no-judge")
        .ok()
        .prints("run/report.html");
    let page = dir.text("run/report.html").replace("<small>", "");
    for line in table.lines().skip(1).take(3) {
        let words: Vec<&str> = line.split_whitespace().collect();
        for figure in [words[3..6].join(" "), words[6..9].join(" ")] {
            assert!(page.contains(&figure), "no {figure} of {line}");
        }
    }
}

#[test]
fn any_game_can_be_added_and_a_wrong_id_names_the_range() {
    let dir = Scratch::new();
    dir.arena("run --game ur --games 40 --seed 1 --out run")
        .ok();
    dir.arena("report run --game-id 37,38 --game-id 39 --game-id 39 --no-judge --out page.html")
        .ok();
    for id in [37, 38, 39] {
        assert_eq!(
            dir.text("page.html")
                .matches(&format!("data-game=\"{id}\""))
                .count(),
            1
        );
    }
    dir.arena("report run --game-id 40")
        .exits(2)
        .warns("ids run from 0 to 39");
    assert!(!dir.path("run/report.html").exists());
}

#[test]
fn a_record_that_is_cut_short_or_repeats_itself_is_flagged() {
    let dir = Scratch::new();
    let bots = "builtin:simple builtin:simple";
    dir.arena(&format!(
        "run {bots} --game oware-abapa --opening-moves 0 --games 20 --out run"
    ))
    .ok();
    let record = dir.bytes("run/moves.bin");
    dir.write("run/moves.bin", &record[..record.len() - 1]);
    dir.arena("report run --no-judge").ok();
    let page = dir.text("run/report.html");
    assert!(page.contains("holds 19 of the 20 games") && page.contains("(2 distinct in 19)"));

    dir.write("run/moves.bin", "");
    dir.arena("report run").exits(2).warns("no recorded game");
}
