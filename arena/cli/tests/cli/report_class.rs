//! The report of a class of 41 bots, on a phone and on a projector, in two browsers.

use serde_json::{Value, json};

use crate::browser::{Browser, Driver};
use crate::firefox::Firefox;
use crate::support::Scratch;

const PHONE: [u32; 2] = [390, 844];
const PROJECTORS: [[u32; 2]; 2] = [[1024, 768], [1920, 1080]];

const BROKEN: &str = "class Bot:\n    def choose(self, turn):\n        return {}['depth']\n";

fn team(number: usize) -> String {
    format!("cs101-autumn-section-b-team-{number:02}")
}

/// Forty sound bots, one that is disqualified and one that is left out, with the game solved.
fn class() -> Scratch {
    let dir = Scratch::new();
    dir.write("Zoë Lee/bot.py", BROKEN);
    dir.write(
        "a_submission_with_a_very_long_name_and_no_spaces_in_it.py",
        "(",
    );
    let bot = |n: usize| format!("builtin:{}:name={}", ["random", "simple"][n % 2], team(n));
    let bots = (1..=40).map(bot).collect::<Vec<_>>().join(" ");
    let others = "'Zoë Lee' a_submission_with_a_very_long_name_and_no_spaces_in_it.py";
    let flags = "--game ur --set pieces=2 --games 2 --seed 1 --out run";
    dir.arena(&format!("run {bots} {others} {flags}")).ok();
    dir.arena("solve ur --set pieces=2").ok();
    dir.arena("report run").ok();
    dir
}

/// What is visible, yet reaches past the side of the screen or scrolls sideways. Only the
/// crosstable may scroll.
const CUT_OFF: &str = "[...document.querySelectorAll('html, header *, main *')].filter((part) =>
    part.getClientRects().length && !part.closest('#crosstable .scroll *, svg *') && (
        part.getBoundingClientRect().right > innerWidth + 1 ||
        part.matches('html, .scroll:not(#crosstable *)') && part.scrollWidth > part.clientWidth + 1)
).slice(0, 5).map((part) => part.outerHTML.slice(0, 80))";

/// After scrolling to its last cell: whether that cell's two names are in view, and the type's size.
const CROSSTABLE: &str = "(() => {
    const box = document.querySelector('#crosstable .scroll'), table = box.firstElementChild;
    box.scrollTo(1e5, 1e5);
    const frame = box.getBoundingClientRect(), last = table.rows[table.rows.length - 1];
    const inView = (cell) => (({ left, top }) => left >= frame.left - 1 && top >= frame.top - 1)(cell.getBoundingClientRect());
    const names = new Set([...table.rows[0].cells].slice(1).map((cell) => cell.innerText));
    return [inView(last.cells[0]), inView(table.rows[0].lastElementChild), names.size,
        parseFloat(getComputedStyle(last.cells[1]).fontSize) >= 12];
})()";

const SMALLEST_LABEL: &str =
    "Math.min(...[...document.querySelectorAll('#board text')].map((label) =>
    parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().a))";

/// Waits until the page has made the expression true.
#[track_caller]
fn wait_for(browser: &mut dyn Driver, condition: &str) {
    let promise = format!(
        "new Promise((done) => {{ let tries = 0; const look = () =>
            ({condition}) || ++tries > 600 ? done(Boolean({condition})) : setTimeout(look, 50); look(); }})"
    );
    assert_eq!(browser.evaluate(&promise), true, "{condition}");
}

fn text_of(browser: &mut dyn Driver, selector: &str) -> String {
    let text = browser.evaluate(&format!("document.querySelector('{selector}').innerText"));
    text.as_str().unwrap().to_owned()
}

fn fits_each_screen(browser: &mut dyn Driver, url: &str) {
    for size in [PHONE, PROJECTORS[0], PROJECTORS[1]] {
        browser.open_sized(url, size);
        assert_eq!(browser.evaluate("innerWidth"), size[0]);
        assert_eq!(browser.evaluate(CUT_OFF), json!([]), "{size:?}");
        let first_line = text_of(browser, "#standings tbody tr");
        assert_eq!(first_line.matches('[').count(), 2, "{first_line}");
        assert_eq!(
            browser.evaluate(CROSSTABLE),
            json!([true, true, 41, true]),
            "{size:?}"
        );
        assert!(
            browser.evaluate(SMALLEST_LABEL).as_f64() > Some(10.5),
            "{size:?}"
        );
        for bot in [team(7), "Zoë Lee".into()] {
            browser.evaluate(&format!(
                "location.hash = 'bot=' + encodeURIComponent('{bot}')"
            ));
            wait_for(browser, &format!("document.title.startsWith('{bot}')"));
            assert_eq!(browser.evaluate(CUT_OFF), json!([]), "{bot} at {size:?}");
        }
    }
}

fn a_student_finds_a_loss_and_its_better_move(browser: &mut dyn Driver, url: &str) {
    browser.open_sized(url, PHONE);
    for key in ["/", "t", "e", "a", "m", "3", "8", "Enter"] {
        browser.press_key(key);
    }
    wait_for(browser, "document.title.includes('team-38')");
    assert!(!text_of(browser, "main").contains("Convergence"));
    let view = text_of(browser, ".bot:not([hidden])");
    assert!(
        view.contains(&team(40)) && view.contains("A loss"),
        "{view}"
    );
    let seats = text_of(browser, "#seats");
    assert!(seats.contains(&team(38)) && seats.contains(": white") && seats.contains(": black"));
    assert!(!text_of(browser, "#result").contains(&format!("{} (seat", team(38))));

    // The marks are drawn from the least to the worst.
    let sizes =
        "[...document.querySelectorAll('.mark')].map((mark) => mark.getBoundingClientRect().width)";
    let sizes: Vec<f64> = serde_json::from_value(browser.evaluate(sizes)).unwrap();
    assert!(
        sizes.is_sorted() && sizes[0] < sizes[sizes.len() - 1],
        "{sizes:?}"
    );
    browser.evaluate("document.querySelector('.mark:last-child').click()");
    assert!(text_of(browser, "#caption").contains("gave away"));
    let rings = "document.querySelectorAll('#board .arrived').length";
    assert_ne!(browser.evaluate(rings), 0);
    browser.evaluate("document.getElementById('board').scrollIntoView()");
    browser.press_key("b");
    assert_eq!(browser.evaluate(rings), 0);

    browser.press_key("End");
    wait_for(
        browser,
        "location.hash.endsWith('move=' + document.getElementById('slider').max)",
    );
    let (caption, address) = (
        text_of(browser, "#caption"),
        browser.evaluate("location.href"),
    );
    browser.open_sized(address.as_str().unwrap(), PROJECTORS[0]);
    assert_eq!(text_of(browser, ".bot:not([hidden]) h2"), team(38));
    assert_eq!(text_of(browser, "#caption"), caption);
}

fn serves_a_class(browser: &mut dyn Driver) -> (Scratch, String) {
    let dir = class();
    let url = format!("file://{}", dir.path("run/report.html").display());
    fits_each_screen(browser, &url);
    a_student_finds_a_loss_and_its_better_move(browser, &url);
    let with_a_loss = "[...document.querySelectorAll('section.bot')].filter((view) =>
        /A loss|Its first forfeit/.test(view.textContent)).length";
    assert_eq!(browser.evaluate(with_a_loss), 41);
    (dir, url)
}

#[test]
#[ignore = "needs Chromium; scripts/test runs it"]
fn in_chromium() {
    let mut browser = Browser::start();
    let (_dir, url) = serves_a_class(&mut browser);
    browser.prefer_dark();
    browser.open_sized(&url, PHONE);
    let colours = "['backgroundColor', 'color'].map((part) =>
        parseInt(getComputedStyle(document.querySelector('section'))[part].slice(4)) < 128)";
    assert_eq!(browser.evaluate(colours), json!([true, false]));
    assert_eq!(browser.complaints(), [] as [&Value; 0]);
}

#[test]
#[ignore = "needs Firefox; scripts/test runs it"]
fn in_firefox() {
    serves_a_class(&mut Firefox::start());
}
